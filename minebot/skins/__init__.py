"""What differs between games, as data: the model, the file format and the store."""
