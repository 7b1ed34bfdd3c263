"""Trains the text-line recogniser on lines that this code draws."""
