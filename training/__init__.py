"""What makes the shipped networks, opening book and skins. It is not in the wheel."""
