"""What the built-in game's window offers beyond the rules: its modes, hints, the bot and reviews.

What needs numba is imported late, so that the classic game starts at once.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

from minebot.core.controls import Action
from minebot.core.geometry import Frame, Pixels
from minebot.game.best_times import best_times, note_win
from minebot.game.classic import ClassicGame, Drill
from minebot.game.session import Computer
from minebot.game.table import Table
from minebot.rules import DRILLS, FLAGS_LEVEL, LEVELS, Classic, Flags, Level

DRILL_LEVEL = Level(11, 9, 20)
_MODES = ("Classic", "No guessing", "Flags", *(f"Drill: {name}" for name in DRILLS))


@dataclass
class Practice:
    """The `Trainer` of `game/window.py`."""

    seed: int | None
    say: Callable[[str], None]
    keeps_times: bool
    modes = _MODES

    @cached_property
    def opponents(self) -> dict[str, Computer | None]:
        """Everybody who can be played against in Flags, ready to answer at once."""
        from minebot.brain import warm_up
        from minebot.game.baselines import STRENGTHS, opponent

        warm_up(Flags(), say=self.say)
        return {"person": None} | {
            strength: opponent(strength, self.seed) for strength in STRENGTHS
        }

    def mode_of(self, table: Table) -> str:
        if table.drill:
            return f"Drill: {table.drill}"
        return _MODES[2 if isinstance(table.rules, Flags) else table.no_guess]

    def set_mode(self, table: Table, mode: str) -> Level:
        """Gives the level to go on with."""
        is_plain = self.mode_of(table) in _MODES[:2]
        table.drill, table.layout = mode.partition(": ")[2] or None, None
        table.no_guess = mode == "No guessing"
        table.computer = self.opponents["medium"] if mode == "Flags" else None
        table.rules = (
            Flags() if table.computer else Classic("opening" if table.no_guess else "safe")
        )
        if mode not in _MODES[:2]:
            return DRILL_LEVEL if table.drill else FLAGS_LEVEL
        return table.level if is_plain else LEVELS["intermediate"]

    def help(self, table: Table, requests: int) -> tuple[Pixels, str] | None:
        return coach(table, requests)

    def move(self, table: Table) -> Action | None:
        from minebot.brain import analyze

        actions = analyze(table.board, table.session.game.rules).actions
        return Action(*actions[0]) if actions else None

    def review(self, table: Table) -> str:
        from minebot.recording.model import game_of_clicks
        from minebot.recording.review import review_game

        return review_game(game_of_clicks(len(table.verdicts), table.log)).summary()

    def note_ending(self, table: Table) -> bool:
        """Whether it is a new best time."""
        counts = table.state == "won" and not table.is_practice and table.layout is None
        if not (counts and self.keeps_times and self.mode_of(table) in _MODES[:2]):
            return False
        names = {level: name.capitalize() for name, level in LEVELS.items()}
        kind = names.get(table.level, str(table.level)) + ", no guessing" * table.no_guess
        return note_win(kind, round(table.seconds, 2))

    def best_times(self) -> str:
        lists = (
            "\n".join([f"{kind}:", *(f"- {seconds:.2f} s, on {day}" for seconds, day in times)])
            for kind, times in sorted(best_times().items())
        )
        more = "`minebot web`, or My games, plots your progress."
        return "\n".join([*lists, more] if best_times() else ["You have no best times yet.", more])


def coach(table: Table, requests: int) -> tuple[Pixels, str] | None:
    """A hint, then the answer, then all the odds. Once the game is over, what there was to see."""
    from minebot.brain import analyze
    from minebot.display.advice import AdviceOptions, HelpLevel, advice_on, short_percent
    from minebot.display.feedback import feedback, rate_move
    from minebot.display.picture import with_marks

    game, levels = table.session.game, get_args(HelpLevel)
    if requests >= (2 if game.over else len(levels)):
        return None
    if not game.over:
        near = game.lesson if isinstance(game, Drill) else table.last_move
        advice = advice_on(analyze(game.board, game.rules), AdviceOptions(levels[requests]), near)
    elif isinstance(game, Drill):
        advice = advice_on(analyze(game.board), AdviceOptions("answer", game.lesson))
        advice = replace(advice, asked=game.answer, move=game.lesson)
    elif isinstance(game, ClassicGame) and game.before_loss:
        before = analyze(game.before_loss, game.rules)
        advice = feedback(before, rate_move(before, game.exploded[0], True), game.board, True)
    else:
        return None
    lines = [*advice.paragraphs, *advice.warnings]
    if advice.far_chance is not None:
        lines.append(f"Cells away from the clues: {short_percent(advice.far_chance)}% each.")
    return with_marks(advice, Frame(table.draw()), table.grid), "\n".join(lines)
