"""Makes the shipped skins from labelled pictures."""
