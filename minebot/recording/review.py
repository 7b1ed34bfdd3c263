"""A game looked over afterwards: each step with its advice, the figures, and the verdict."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, count_around
from minebot.brain import analyze
from minebot.core import flags_rules
from minebot.display.advice import Advice, AdviceOptions, advice_on, odds_only, without_advice
from minebot.display.feedback import RatedMove
from minebot.errors import BoardError
from minebot.game.field import encode_mbf
from minebot.game.scoring import three_bv, zini
from minebot.recording.coaching import Pace, Section, coach
from minebot.recording.model import ROUTINE_REASON, Game, Moment, RecordingError, Source
from minebot.recording.moves import (
    FlagsMove,
    Verdict,
    analysis_of,
    rate_flags_moves,
    rate_moves,
    verdict_on_loss,
)
from minebot.rules import Flags
from minebot.solver.explain import Explanation, percent
from minebot.vision.cells import exploded_cell

Figures = dict[str, str]
_TERMS = {
    "3BV": "the clicks that the board takes without flags",
    "Efficiency": "3BV over the clicks",
    "ZiNi": "about the fewest clicks, with flags",
}


@dataclass(frozen=True, eq=False)
class Review:
    game: Game
    outcome: str
    seconds: float
    plays: Sequence[RatedMove | None]
    """One for each moment."""
    ratings: Sequence[FlagsMove] = ()
    verdict: Verdict | None = None
    pace: Pace | None = None
    coaching: Sequence[Section] = ()

    @property
    def figures(self) -> Figures:
        """By name, as people read them."""
        board = self.game.moments[-1].board
        total = "" if board.mine_count is None else f"x{board.mine_count}"
        time = f"{self.seconds:.3f}".removesuffix("0") + " s"
        figures = {"Board": f"{board.width}x{board.height}{total}", "Time": time}
        if flags_rules_of(self.game):
            return figures | _flags_figures(board, self.ratings)
        return figures | (_pace_figures(self.pace) if self.pace else {}) | _guess_figures(self)

    def as_json(self) -> dict[str, object]:
        pace = self.pace
        guesses = [
            {"step": step, "cell": play.cell, "risk": play.risk, "kind": play.mark}
            for step, play in enumerate(self.plays, 1)
            if play and play.note
        ]
        return {
            "game": self.game.number,
            "outcome": self.outcome,
            "evidence": self.game.result.evidence if self.game.result else "",
            "seconds": self.seconds,
            "3bv": pace and pace.three_bv,
            "3bv_per_second": pace and pace.per_second,
            "efficiency": pace and pace.efficiency,
            "zini": pace and pace.zini,
            "wasted_clicks": pace and pace.wasted_clicks,
            "moves_inferred": self.game.was_watched,
            "practice": self.game.is_practice,
            "coaching": [
                {"title": section.title, "remarks": [str(remark) for remark in section.remarks]}
                for section in self.coaching
            ],
            "guesses": guesses,
            "verdict": self.verdict and self.verdict.kind,
        }

    def summary(self) -> str:
        practice = ", as practice" * self.game.is_practice
        lines = [f"Game {self.game.number}: {self.outcome}{practice}."]
        if self.verdict:
            lines[0] += f" Verdict: {self.verdict.kind}. {self.verdict.text}"
        for name, value in self.figures.items():
            lines.append(f"  {name}: {value}" + f" ({_TERMS.get(name)})" * (name in _TERMS))
        for section in self.coaching:
            lines += [f"{section.title}:", *(f"- {remark}" for remark in section.remarks)]
        return "\n".join(lines)


def review(source: Source, number: int) -> Review:
    game = source.game(number)
    return review_game(game, _exploded(source, game))


def review_game(game: Game, exploded: Cell | None = None) -> Review:
    outcome, seconds = outcome_of(game), duration(game)
    if rules := flags_rules_of(game):
        return Review(
            game, outcome, seconds, [None] * len(game.moments), rate_flags_moves(game, rules)
        )
    plays = rate_moves(game, exploded)
    verdict = verdict_on_loss(game, plays) if outcome == "lost" else None
    pace = _pace(game, seconds, plays)
    coaching = coach(game, plays, pace) if game.by_person else ()
    return Review(game, outcome, seconds, plays, (), verdict, pace, coaching)


def advice_at(moment: Moment) -> Advice:
    """Today's odds, with the move and the reason that were recorded, where there are any."""
    analysis = None if moment.state in ("won", "lost") else analysis_of(moment)
    if analysis is None:
        return without_advice(moment.board, moment.state)
    decision, rules = moment.decision, moment.rules
    if decision and decision.reason == ROUTINE_REASON:
        return advice_on(analysis, AdviceOptions())
    if decision is None:
        if moment.scene is None:
            return advice_on(analysis, AdviceOptions(), moment.last_move)
        return replace(
            odds_only(analysis), headline=without_advice(moment.board, "playing").headline
        )
    advice = replace(odds_only(analysis), move=decision.move, why=Explanation(decision.reason))
    if decision.move and decision.bomb and isinstance(rules, Flags):
        area = flags_rules.bomb_area(moment.board, decision.move, rules.bomb)
        return replace(advice, bomb_area=area)
    # A recording keeps only the words. The letters in them come from today's same explanation.
    if decision.move and (today := analysis.explain(decision.move)).text == decision.reason:
        advice = replace(advice, why=today)
    if not moment.board.opened.any() and not advice.mines_wanted:
        return replace(advice, headline="A new game")
    return advice


def outcome_of(game: Game) -> str:
    """Where a person's colour in Flags is not known, it names the colour that won."""
    outcome = game.result.outcome if game.result else game.moments[-1].state
    if outcome not in ("won", "lost", "drawn"):
        return "unfinished"
    if flags_rules_of(game) and not (game.result and (game.result.player or not game.by_person)):
        winner = flags_rules.winner(game.moments[-1].board)
        return f"{winner} won" if winner else "drawn"
    return outcome


def duration(game: Game) -> float:
    """A person's clock starts at their first click, however long the fresh board was in view."""
    last = game.moments[-1]
    if game.result and not game.was_watched:
        return game.result.seconds
    begun = next((moment for moment in game.moments if moment.state != "fresh"), last)
    return round(max(last.seconds - begun.seconds, 0), 3)


def flags_rules_of(game: Game) -> Flags | None:
    stated = next((m.rules for m in game.moments if isinstance(m.rules, Flags)), None)
    board = game.moments[-1].board
    return stated or (Flags() if flags_rules.has_found_mines(board) else None)


def _exploded(source: Source, game: Game) -> Cell | None:
    last = game.moments[-1]
    if last.state != "lost" or not game.was_watched:
        return None
    return exploded_cell(last.board, *deque(source.frames(game), maxlen=1)[0])


def three_bv_of(game: Game) -> int | None:
    """The 3BV that the player cleared, if the mines are known."""
    work = _work_done(game)
    return work.three_bv if work else None


class _Work(NamedTuple):
    """What was open at the first moment is not the player's work."""

    layout: Mask
    start: Mask
    goal: Mask

    @property
    def three_bv(self) -> int:
        return three_bv(self.layout, self.start | self.goal) - three_bv(self.layout, self.start)


def _work_done(game: Game) -> _Work | None:
    layout, first, last = layout_of(game), game.moments[0].board, game.moments[-1].board
    if layout is None or not layout.shape == first.tiles.shape == last.tiles.shape:
        return None
    is_won = game.result is not None and game.result.outcome == "won"
    return _Work(layout, first.opened & ~layout, ~layout if is_won else last.opened)


def _pace(game: Game, seconds: float, plays: Sequence[RatedMove | None]) -> Pace | None:
    if (work := _work_done(game)) is None:
        return None
    (layout, start, goal), solved = work, work.three_bv
    clicks = game.result.clicks if game.result else 0
    if game.was_watched:
        flags = [m.board.count(Tile.FLAG) for m in game.moments if m.state in ("fresh", "playing")]
        # Without a flag there is no chord, so every unit of 3BV took a click of its own.
        opens = max(sum(map(bool, plays)), 0 if any(flags) else solved)
        clicks = sum(abs(b - a) for a, b in pairwise(flags)) + opens
    whole, fewest = three_bv(layout), zini(layout)
    needed = fewest if solved == whole else zini(layout, start, goal)
    wasted = None if game.was_watched or not game.result else max(clicks - needed, 0)
    return Pace(whole, solved, seconds, clicks, game.was_watched, fewest, wasted)


def _pace_figures(pace: Pace) -> Figures:
    figures = {"3BV": f"{pace.solved} of " * (pace.solved < pace.three_bv) + str(pace.three_bv)}
    if pace.per_second is not None:
        figures["3BV/s"] = f"{pace.per_second:.2f}"
    if pace.efficiency is not None:
        about = "about " * pace.clicks_are_estimated
        figures |= {
            "Clicks": f"{about}{pace.clicks}",
            "Efficiency": f"{about}{pace.efficiency:.0%}",
        }
    figures["ZiNi"] = str(pace.zini)
    if pace.wasted_clicks is not None:
        figures["Wasted clicks"] = str(pace.wasted_clicks)
    return figures


def _guess_figures(review: Review) -> Figures:
    plays = [play for play in review.plays if play]
    marks = Counter[str](play.mark for play in plays if play.note)
    figures = {"Guesses, inferred" if review.game.was_watched else "Guesses": str(marks.total())}
    names = {"needless guess": "Needless guesses", "worse guess": "Guesses riskier than needed"}
    figures |= {name: str(marks[mark]) for mark, name in names.items() if mark in marks}
    if 0 < (survival := prod(1 - play.risk for play in plays)) < 1:
        figures["Chance to survive all the guesses"] = percent(survival)
    return figures


def _flags_figures(board: Board, ratings: Sequence[FlagsMove]) -> Figures:
    figures, about = {}, "about " * any(move.is_inferred for move in ratings)
    for player in flags_rules.FLAG_OF:
        moves = [rating for rating in ratings if rating.player == player]
        gambles = [move for move in moves if move.miss_cost is not None]
        name = player.capitalize()
        figures[name] = str(flags_rules.score(board, player))
        figures[f"{name}'s luck"] = f"{about}{sum(move.luck for move in moves):+.1f}"
        if gambles:
            chance = sum(move.chance for move in gambles) / len(gambles)
            cost = sum(move.miss_cost or 0 for move in gambles) / len(gambles)
            figures[f"{name}'s hit chance"] = f"{about}{chance:.0%}"
            figures[f"{name}'s cost of a miss"] = f"{about}{cost:.2f}"
    return figures


def layout_of(game: Game) -> Mask | None:
    """The mines, if the source states them or the last positions leave no doubt."""
    if game.layout is not None:
        return game.layout
    # A banner may hide the last position, while the one before it already settles every cell.
    layouts = (_layout_at(moment) for moment in reversed(game.moments[-2:]))
    return next((layout for layout in layouts if layout is not None), None)


def _layout_at(last: Moment) -> Mask | None:
    board = last.board
    if last.state == "won" and not flags_rules.has_found_mines(board):
        return _if_it_fits(~board.opened, board)
    if last.state == "lost" and board.count(Tile.MINE) > 1:
        # A game that shows its mines after a loss leaves the right flags standing.
        shown = _if_it_fits(board.shown_mines | board.showing(Tile.FLAG), board)
        if shown is not None:
            return shown
    try:
        chances = analyze(board).probabilities
    except BoardError:
        return None
    if np.any((chances > 0) & (chances < 1)):
        return None
    return np.asarray(board.shown_mines | (chances == 1))


def layout_file(game: Game) -> bytes:
    layout = layout_of(game)
    if layout is None:
        raise RecordingError(
            f"Game {game.number} never showed all its mines: choose a finished one with --game N."
        )
    return encode_mbf(layout)


def _if_it_fits(mines: Mask, board: Board) -> Mask | None:
    digits_fit = np.array_equal(count_around(mines)[board.opened], board.tiles[board.opened])
    return mines if digits_fit and board.mine_count in (None, mines.sum()) else None
