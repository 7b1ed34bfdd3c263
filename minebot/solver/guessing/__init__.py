"""Choosing the guess that most often wins the game. `choice` is the outline."""
