"""Win rates and costs, measured on games that are played without a screen."""
