"""Makes the tile and board networks of `minebot.vision`, from pictures that this code draws."""
