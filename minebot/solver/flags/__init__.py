"""The player of two-player Flags. `player.py` holds the outline."""

from minebot.solver.flags.plan import Plan, warm_up, with_usual_total

__all__ = ["Plan", "warm_up", "with_usual_total"]
