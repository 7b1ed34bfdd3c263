"""Pixels to tiles: grids, skins, counters."""
