"""Which words around a board may be clicked for a new game, and what they say of its end."""

import pytest

from minebot.core.geometry import Box, Grid
from minebot.vision.buttons import announced_outcome, find_buttons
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


def test_a_verdict_counts_only_if_it_is_new():
    words = [Word("you", Box(0, 0, 85, 31), 1), Word("win?", Box(112, 0, 91, 31), 1)]
    assert announced_outcome(words, []) == "won"
    assert announced_outcome(words, words) is None


def test_a_new_deal_is_tried_before_the_same_one_again():
    assert offered("restart", "new") == ["new", "restart"]
