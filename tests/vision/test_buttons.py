"""Which words around a board may be clicked for a new game, and what they say of its end."""

import cv2
import numpy as np
import pytest

from minebot.core.geometry import Box, Frame, Grid
from minebot.vision.buttons import find_buttons, new_message
from minebot.vision.text import Word

BEGINNER = Grid.even(Box(0, 0, 180, 180), 9, 9)


def offered(*texts, confidence=0.99):
    lines = [Word(text, Box(0, 40 * at, 60, 12), confidence) for at, text in enumerate(texts)]
    return [button.label for button in find_buttons(lines, BEGINNER)]


@pytest.mark.parametrize(
    "text", ["reply", "pay again", "new name", "export", "quit", "reset password"]
)
def test_a_word_that_only_looks_like_a_restart_is_none(text):
    assert offered(text) == []


def test_a_label_survives_a_keys_name_and_a_letter_that_was_hard_to_read():
    assert offered("new game (f2)") == offered("new qame", confidence=0.6) == ["newgame"]


def test_a_button_is_named_in_words_and_kept_by_its_letters():
    (button,) = find_buttons([Word("playagain", Box(0, 0, 60, 12), 1)], BEGINNER)
    assert (button.wording, button.label) == ("play again", "playagain")


def test_only_the_level_of_this_size_is_offered():
    assert offered("easy", "medium", "hard") == ["easy"]


def test_yes_is_offered_only_for_a_new_game_and_the_question_never():
    assert offered("play again?", "yes", "no") == ["yes", "no"]
    assert offered("restart?", "yes", "no") == ["no"]


def page(*texts, light=255):
    pixels = np.full((300, 400, 3), light, np.uint8)
    for line, text in enumerate(texts):
        cv2.putText(pixels, text, (40, 60 + 50 * line), 0, 0.8, (0, 0, 0), 2, cv2.LINE_AA)
    return Frame(pixels)


def test_a_verdict_counts_only_if_it_is_new_and_not_merely_dimmed():
    assert new_message(page(), page("You win!"), None, BEGINNER).verdict == "won"
    assert (
        new_message(page("You win!"), page("You win!", light=120), None, BEGINNER).verdict is None
    )


@pytest.mark.parametrize(
    "texts", [("Game over", "Cells cleared: 5"), ("Mission unsuccessful",), ("You win", "You lose")]
)
def test_words_that_do_not_say_who_won_are_no_verdict(texts):
    assert new_message(page(), page(*texts), None, BEGINNER).verdict is None


def test_nothing_is_offered_that_would_submit_a_name():
    assert offered("enter your name", "ok", "submit", "cancel") == ["cancel"]


def test_a_new_deal_is_tried_before_the_same_one_again():
    assert offered("restart", "new") == ["new", "restart"]
