"""The mathematics: counting, guessing, endgames, Flags and explanations."""
