"""The parts of the loop: keeping a board in sight, following a player, and playing."""
