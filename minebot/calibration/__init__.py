"""Learning a game for good: by playing it, by watching, or from screenshots."""
