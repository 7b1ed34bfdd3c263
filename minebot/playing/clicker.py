"""The one who clicks in autoplay: each analysis becomes input, and each answer teaches the pace."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from minebot.board import Board, Cell, Tile, cells_of, count_around
from minebot.brain import Analysis
from minebot.core.controls import Action, Controls
from minebot.core.geometry import Frame
from minebot.core.rulebook import may_be_cleared
from minebot.desktop.ports import Screen
from minebot.errors import OffTarget
from minebot.hands import Hands, Trust
from minebot.playing.account import Account, Capture, Finding, Kind
from minebot.playing.chording import Chorder
from minebot.playing.flagging import Flagger
from minebot.playing.restart import steps_of
from minebot.playing.scene import ESCAPE, Scene, surroundings
from minebot.playing.tactics import Tactics, is_near_the_end, kept_for_last
from minebot.playing.target import CellTarget
from minebot.playing.trust import has_played_in, is_listed, note_played_in
from minebot.rules import Flags
from minebot.skins.model import Skin
from minebot.skins.store import is_shipped
from minebot.vision.buttons import new_message
from minebot.vision.changes import changed_pixels, margin_changes, mask_of

_MOST_IGNORED, _MOST_MARKS = 2, 8
_SLOWEST_PACE = 0.05
_PRESS_MS = 60
"""Long enough for a game that polls the mouse at 30 frames a second."""
_HOLD_SECONDS = (0.05, 0.3)
"""The longest is still too short for a long press, which plants a flag in many games."""
_TICK_SECONDS = 1.1


class Clicker:
    def __init__(
        self,
        screen: Screen,
        hands: Hands,
        say: Callable[[str], None],
        flag_mines: bool,
        fast: bool,
        delay: float,
    ) -> None:
        """With `fast`, a page gets its clicks as quickly as a game's own window does."""
        self.hands, self.game, self.sleep = hands, hands.game, hands.brake.sleep
        self.overrules: Callable[[Analysis], list[Action]] = lambda analysis: []
        """What to do in place of the best move, as calibration wishes."""
        self.trial_flag: Cell | None = None
        """A proved mine to flag next, so that the game's counter gives itself away."""
        self.learnt: dict[str, Any] = {}
        """What play has shown of the game's controls."""
        self._screen, self._say, self._flag_mines, self._fast = screen, say, flag_mines, fast
        self.delay = hands.delay = delay
        self._ignored: Counter[Cell] = Counter()
        self._marks: Counter[Cell] = Counter()
        self._paint_seconds = _HOLD_SECONDS[1]
        self._is_armed = self._has_answered = self._is_efficient = False
        self._before_click: Frame | None = None
        self._played_at: object = None
        self._dealt_by = 0.0

    def attach(self, account: Account) -> Account:
        """Aim at the account's board. Gives the account, with what is known of its window."""
        seen, hands = account.position.seen, self.hands
        is_first = not self.game.is_attached
        hands.attach(seen.grid, seen.skin.controls)
        is_own = is_listed(self.game.window, seen.skin)
        self.controls = replace(self._allowed_controls(seen.skin, is_own), **self.learnt)
        hands.attach(seen.grid, self.controls)
        if is_first:
            self.flagger = Flagger(self.controls.flag, self._flag_mines)
            self._chorder = Chorder(self.controls.chord, self.flagger, self._say)
            if is_own or has_played_in(self.game.window, seen.grid):
                hands.raise_trust(Trust.KEYS)
        self._is_known = bool(seen.skin.origin) and (is_own or not is_shipped(seen.skin))
        is_sure = self._is_known or "win_needs_flags" in self.learnt
        return replace(
            account,
            is_own=is_own,
            is_trusted=hands.trust is Trust.FULL,
            may_need_flags=self.controls.win_needs_flags or not is_sure,
        )

    def park(self) -> None:
        self.hands.park()

    def begin(self) -> None:
        self._ignored.clear()
        self._marks.clear()
        self._before_click = None

    def may_go_ahead(self, account: Account) -> bool:
        """Whether the next clicks need not wait for all the answers to these."""
        is_plain = account.is_trusted and not (account.is_shared or account.is_over)
        is_plain &= not (self._is_efficient or self.controls.cells_move)
        is_plain &= not account.position.doubtful_guess
        return is_plain and {kind for kind, _ in account.sent} == {"open"}

    def keeps_last(self, account: Account, analysis: Analysis) -> Cell | None:
        """A game whose ending we may be unable to read is won on a click that is known to win."""
        is_plain = analysis.rules.name == "classic" and not account.is_own
        return kept_for_last(analysis, account.clicked) if is_plain else None

    def has_reacted(self, account: Account) -> bool:
        """With only mines left: whether the game has shown that the last click ended it."""
        before, self._before_click, seen = self._before_click, None, account.position.seen
        if not (before and account.earlier and may_be_cleared(seen.board)):
            return False
        self.park()
        self.sleep(0.3)
        now = self._screen.grab(before.box)
        self.sleep(_TICK_SECONDS)
        moving = changed_pixels(self._screen.grab(before.box), now, before.box)
        if moving.mean() > 0.02:
            return True
        if moving.any():  # with its clock still running, a game may only have pulled a face
            return new_message(before, now, None, seen.grid).is_over
        # A tooltip that has gone differs from one of these pictures, but not from both.
        news = changed_pixels(now, before, now.box) & changed_pixels(now, account.earlier, now.box)
        news &= ~mask_of(seen.grid.box.grown(3), now.box)
        return bool(news.sum() > 8)

    def act(self, account: Account, analysis: Analysis, tactics: Tactics) -> Iterator[Action]:
        """Send what the analysis allows, and yield each action once it has gone out."""
        position, controls = account.position, self.controls
        self._is_efficient = tactics.is_efficient
        if account.sent:
            plan = self._plan_ahead(account, analysis, tactics)
        else:
            plan = self.overrules(analysis) or self._plan(account, analysis, tactics)
        if controls.cells_move or not account.is_trusted:
            plan = plan[:1]
        is_in_doubt = account.may_need_flags or analysis.board.mine_count is None
        is_alone = [kind for kind, _ in (*account.sent, *plan)] == ["open"]
        may_win = is_alone and bool(plan) and not controls.win_needs_flags
        if is_in_doubt and may_win and account.earlier:
            near = surroundings(account.earlier, position.seen.grid, account.is_page)
            self._before_click = self._screen.grab(near.box)
        hold = min(max(1.5 * self._paint_seconds, _HOLD_SECONDS[0]), _HOLD_SECONDS[1])
        hold *= not (account.is_own or self._fast)
        previous, last = tuple(cell for _, cell in account.sent[-1:]), None
        for action in plan:
            cells = (action.cell, *previous)
            target = last = CellTarget(self._screen, position, cells, hold, account.is_own, last)
            try:
                self._perform(action, analysis, target)
            except OffTarget:
                if target.was_pressed:  # some games act on the press alone
                    yield action
                if target.is_displaced:
                    return
                if len(plan) == 1 and not account.sent:  # the game draws something over it
                    self._ignored[action.cell] += 1
                continue  # an opening has cleared it, or something is flying over it
            previous = (action.cell,)
            yield action

    def as_clicks(self, action: Action, board: Board) -> list[Action]:
        return self._chorder.as_clicks(action, board)

    def note_paint(self, seconds: float) -> None:
        """How long the game took to show the first sign of an answer."""
        self._paint_seconds = max(seconds, 0.8 * self._paint_seconds)

    def review(self, account: Account, found: Finding) -> None:
        """Note what has had its answer, and slow down while any clicks are lost."""
        before, now, hands = account.position.seen, found.position, self.hands
        if found.waiting:
            return
        lost = [each for each in account.sent if found.has_ignored(account, each)]
        if len(lost) < len(account.sent) or found.mines.any():
            self._note_answer(account, found)
        if found.kind not in (Kind.ANSWERED, Kind.UNCHANGED):
            return
        self.flagger.review(before.board, now.seen.board, account.sent, hands)
        lost = self._chorder.review(lost)
        self._ignored.update(cell for kind, cell in lost if kind != "mark")
        if (
            lost
            and not (self._is_known and self._has_answered)
            and not may_be_cleared(before.board)
        ):
            self.learnt["press_ms"] = max(self.controls.press_ms, _PRESS_MS)
        pace = min(2 * hands.delay + 0.001, _SLOWEST_PACE) if lost else 0.8 * hands.delay
        hands.delay = max(pace, self.delay)

    def end(self, account: Account, is_won: bool) -> None:
        if is_won and not self._is_known and "win_needs_flags" not in self.learnt:
            has_flagged = any(kind == "mark" for kind, _ in account.sent)
            self.learnt["win_needs_flags"] = has_flagged and not account.has_reacted

    def await_new_deal(self, account: Account) -> None:
        """A game that deals by the clock would be lost in the same way, again and again."""
        if self.controls.deals_by_clock or not (account.is_own or account.is_page):
            self.hands.brake.idle(min(math.ceil(self._dealt_by) - time.time(), 1))

    def clear_the_way(self, account: Account, capture: Capture) -> None:
        """Close the game's dialog, a page's alert, or the menu that our right click has opened."""
        hands, board = self.hands, account.position.seen.board
        if capture.obstacle:
            return
        is_our_menu = hands.has_right_clicked and not self.flagger.has_worked
        if is_our_menu:
            self.flagger.give_up_method()
        zeros = cells_of(board.tiles == 0)
        if self.game.second_window():
            hands.bring_forward()
        elif is_our_menu and capture.dialog:
            hands.gesture("escape")
        elif not self.close_dialog(account, capture) and is_our_menu and account.sent:
            if zeros:
                farthest = max(zeros, key=lambda cell: math.dist(cell, account.sent[-1].cell))
                hands.perform(Action("open", farthest))
            else:
                hands.gesture("escape")

    def close_dialog(self, account: Account, capture: Capture) -> bool:
        """By the keys that are known to do that. A page's alert gets Escape, and never OK."""
        if capture.obstacle or self.hands.trust is Trust.NONE or not capture.window:
            return False
        scene = Scene(account, capture)
        steps = [ESCAPE] if account.is_page else steps_of(self.controls)
        keys = [step.gesture for step in steps if step.when == "dialog" and scene.place_of(step)]
        for gesture in filter(None, keys):
            self.hands.gesture(gesture)
        return bool(keys)

    def _allowed_controls(self, skin: Skin, is_own: bool) -> Controls:
        """In a program that only looks like a shipped skin's, its keys may do anything."""
        is_borrowed = is_shipped(skin) or (skin.programs and not skin.origin)
        if is_own or not is_borrowed or not self.game.window.program:
            return skin.controls
        harmless = tuple(key for key in skin.controls.restart if key in ("f2", "f5"))
        return replace(skin.controls, restart=harmless, dismiss=())

    def _note_answer(self, account: Account, found: Finding) -> None:
        before, grid = account.position.seen, found.shown.grid
        if before.state == "fresh":
            self._dealt_by = time.time()
        # Zooming or hiding a picture changes the clicked cell too, but its margins with it.
        if (
            grid != self._played_at
            and sorted(margin_changes(found.shown.frame, before.frame, grid))[1] < 0.5
        ):
            self.hands.raise_trust(Trust.FULL)
            self._played_at, self._has_answered = grid, True
            note_played_in(self.game.window, grid)

    def _plan_ahead(self, account: Account, analysis: Analysis, tactics: Tactics) -> list[Action]:
        """Only proved cells, and none that the clicks still on their way may open or win with."""
        board, chances, clicked = analysis.board, analysis.probabilities, account.clicked
        may_flood = clicked & (count_around(chances == 1) == 0)
        last = self.keeps_last(account, analysis)
        may_end = may_flood.any() and is_near_the_end(analysis)
        if may_end or not analysis.safe or (board.showing(Tile.FLAG) & (chances < 1)).any():
            return []
        busy = clicked | (count_around(may_flood) > 0) | account.position.hidden
        avoided = {*cells_of(busy | ~board.showing(Tile.COVERED) & board.covered), *+self._ignored}
        return tactics.plan(analysis, avoided | {last} if last else avoided)

    def _plan(self, account: Account, analysis: Analysis, tactics: Tactics) -> list[Action]:
        hidden = set(cells_of(account.position.hidden))
        hidden |= {cell for cell, times in self._marks.items() if times >= _MOST_MARKS}
        ignored = {cell for cell, times in self._ignored.items() if times >= _MOST_IGNORED}
        mine, self.trial_flag = self.trial_flag, None
        if mine and mine not in hidden and self.flagger.method == "right-click":
            return [Action("mark", mine)]
        may_chord = tactics.is_efficient and account.is_trusted
        if may_chord and (plan := self._chorder.plan(analysis, hidden | ignored)):
            return self.flagger.amend(plan, analysis)
        last = set(filter(None, [self.keeps_last(account, analysis)]))
        avoided = hidden | ignored | last, hidden | ignored, hidden
        plan = next(filter(None, (tactics.plan(analysis, cells) for cells in avoided)), [])
        if isinstance(analysis.rules, Flags):
            return plan
        # What only the networks have called a flag may be a hint. A click on a flag does no harm.
        for action in plan if not account.position.seen.skin.origin else ():
            if analysis.board.tiles[action.cell] == Tile.FLAG and not self._ignored[action.cell]:
                return [action]
        return [each for each in self.flagger.amend(plan, analysis) if each.cell not in hidden]

    def _perform(self, action: Action, analysis: Analysis, target: CellTarget) -> None:
        hands = self.hands
        if action.kind == "bomb" and isinstance(analysis.rules, Flags) and not self._is_armed:
            button = self.controls.bomb_button(analysis.rules.me)
            assert button
            hands.gesture(button)
            self._is_armed = True  # a second click on it would disarm it
            self.sleep(self.controls.settle_ms / 1000)
        if action.kind == "chord" and self._chorder.method == "both-buttons":
            hands.click_both_buttons(action.cell, target)
        else:
            hands.perform(action, self.flagger.method or "right-click", target)
        self._is_armed = False
        self._marks[action.cell] += action.kind == "mark"
