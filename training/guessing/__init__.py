"""Trains the networks that guide guesses: self-play labels positions, and SOAP fits them."""
