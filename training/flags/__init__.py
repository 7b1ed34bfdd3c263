"""Trains the value network of the Flags player."""
