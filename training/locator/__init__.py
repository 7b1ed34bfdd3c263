"""Training the network that finds boards."""
