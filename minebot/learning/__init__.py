"""Learning a game's skin from what it shows."""
