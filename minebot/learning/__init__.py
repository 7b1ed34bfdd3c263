"""Learning a game's skin from what it shows.

`study` is the one mechanism. Evidence reaches it from screenshots (`pictures`), from playing
(`trial`), from watching a person play (`watching`), or in passing (`spot`).
"""

from minebot.learning.keeping import keep
from minebot.learning.spot import at_another_size, learn_digits, on_the_spot

__all__ = ["at_another_size", "keep", "learn_digits", "on_the_spot"]
