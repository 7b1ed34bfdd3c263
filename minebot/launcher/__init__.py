"""minebot's own window. It starts the commands as processes, and shows what they tell it."""
