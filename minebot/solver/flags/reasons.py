"""The Flags player's choice in words."""

from dataclasses import replace

import numpy as np

from minebot.board import Cell, name_cell
from minebot.core import flags_rules
from minebot.core.text import counted
from minebot.solver import Floats
from minebot.solver.explain.wording import Explanation, percent, subject
from minebot.solver.flags import Choice, FlagsPlayer
from minebot.solver.flags.standing import expected_yields

_NOTABLY_LIKELIER = 0.02
_NOTABLY_DEARER = 0.05


def in_its_words(proof: Explanation) -> Explanation:
    """A cell without a mine is not "safe" in Flags, where it is the one to avoid."""
    steps = tuple(replace(step, text=step.text.replace("safe", "empty")) for step in proof.steps)
    return replace(proof, summary=proof.summary.replace("safe", "empty"), steps=steps)


def for_sure_mine(player: FlagsPlayer) -> str:
    if player.standing.my_need == 1:
        return "Taking it wins the game."
    return "Taking it scores and keeps the turn."


def for_cell(player: FlagsPlayer, choice: Choice, costs: Floats) -> str:
    cell, chance = choice.cell, float(player.chances[choice.cell])
    if chance == 0:
        text = f"{subject(cell)} is empty: a pass that gives away {_mines(costs[cell])}."
    else:
        text = (
            f"{subject(cell)} holds a mine with a chance of {percent(chance)},"
            f" and a miss gives away {_mines(costs[cell])}."
        )
    sentences = [text, _on_the_likeliest(player, cell, costs), _on_the_ending(player, choice)]
    return " ".join(filter(None, [*sentences, _on_keeping_the_bomb(player)]))


def for_bomb(player: FlagsPlayer, choice: Choice) -> str:
    standing = player.standing
    expected = expected_yields(player.board, player.chances, standing.rule)[choice.cell]
    text = (
        f"Drop the bomb on {name_cell(choice.cell)}: its area holds {_mines(expected)},"
        f" and you need {standing.my_need} to win."
    )
    if choice.why == "endgame":
        return f"{text} {_on_the_ending(player, choice)}"
    if expected >= standing.my_need - 1:
        return f"{text} That may well end the game."
    if standing.rule == "behind" and standing.lead == -1:
        return f"{text} One more mine would level the score, and lock the bomb."
    if standing.their_need <= flags_rules.BOMB_SIDE:
        return f"{text} Your opponent needs only {standing.their_need}, so it cannot wait."
    return f"{text} That is worth more than keeping it for the finish."


def for_finished_game(player: FlagsPlayer) -> str:
    if winner := flags_rules.winner(player.board):
        return f"The game is over: {winner} has won."
    return "The game is over: no mine is left." if player.standing.over else "No cell can be taken."


def _on_the_likeliest(player: FlagsPlayer, cell: Cell, costs: Floats) -> str:
    chances = np.where(player.board.covered, player.chances, -1).round(9)
    cheapest = int(np.where(chances == chances.max(), costs, np.inf).argmin())
    rival = divmod(cheapest, player.board.width)
    if chances[rival] < chances[cell] + _NOTABLY_LIKELIER:
        return ""
    if chances[rival] == 1:
        return f"The sure mine at {name_cell(rival)} is better left for now."
    start = f"{subject(rival)} is likelier ({percent(chances[rival])}), but"
    if costs[rival] > costs[cell] + _NOTABLY_DEARER:
        return f"{start} a miss there gives away {_mines(costs[rival])}."
    return f"{start} at this score it leaves your opponent the better position."


def _on_the_ending(player: FlagsPlayer, choice: Choice) -> str:
    if choice.why != "endgame" or not player.ending:
        return ""
    chance = player.ending.win_chance
    if chance in (0, 1):
        return "It wins by force." if chance else "Against perfect play the game is lost."
    return f"With perfect play on both sides, your chance to win is {percent(chance)}."


def _on_keeping_the_bomb(player: FlagsPlayer) -> str:
    standing = player.standing
    if not standing.may_bomb:
        return ""
    expected = expected_yields(player.board, player.chances, standing.rule).max()
    need = counted(standing.my_need, "mine")
    text = f"Keep the bomb: you need {need}, and its best area holds {expected:.1f} on average."
    return text + " But your opponent's next mine ends the game." * (standing.their_need == 1)


def _mines(expected: float) -> str:
    if expected == 0:
        return "no sure mine"
    return f"{expected:.{1 if expected >= 1 else 2}f} mines on average"
