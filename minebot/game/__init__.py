"""The built-in game: rules, drawing and window."""
