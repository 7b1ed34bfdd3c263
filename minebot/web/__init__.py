"""The local page: the analyser, the review of a game, and the list of games. Sends no input."""
