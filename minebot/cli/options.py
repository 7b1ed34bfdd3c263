"""Options that several commands share, and the values that are made of them."""

from collections.abc import Mapping
from os.path import isdir
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
from click.core import ParameterSource

from minebot.cli.output import tell
from minebot.errors import BoardError, MinebotError
from minebot.rules import MAX_SIDE, BombRule, FirstClick, Level, Player, RulesName

if TYPE_CHECKING:
    from minebot.core.geometry import Box
    from minebot.eyes import SearchOptions
    from minebot.playing.tactics import RuleOptions

_FOR_FLAGS = ("me", "bomb", "my_bomb", "their_bomb", "miss_cost", "pace")
_TOPICS = {
    "Finding the board": ("skin", "skins_file", "mines", "region", "board_number", "wait"),
    "Choosing moves": ("strategy", "style", "first_click"),
    "Two-player Flags": ("rules_name", *_FOR_FLAGS),
    "Keys": ("panic_key", "pause_key", "help_key"),
    "Recording and output": ("record", "no_record", "trace", "as_json"),
}


def search_from(given: Mapping[str, Any]) -> "SearchOptions":
    from minebot.eyes import SearchOptions
    from minebot.skins.store import pick_skins

    skins = pick_skins(given["skin"], given["skins_file"], tell)
    place = given["region"], given["board_number"]
    return SearchOptions(
        skins, given["mines"], *place, given["wait"], not given["skin"], given.get("rules_name")
    )


def rule_options_from(given: Mapping[str, Any]) -> "RuleOptions":
    from minebot.playing.tactics import RuleOptions

    names = (
        "strategy",
        "rules_name",
        "first_click",
        "me",
        "my_bomb",
        "their_bomb",
        "bomb",
        "mines",
        "style",
    )
    return RuleOptions(**{name: given[name] for name in names})


def ignored(*names: str, why: str) -> str | None:
    """A note on those of the running command's parameters that were typed, if any were."""
    context = click.get_current_context()
    typed = [
        (option.secondary_opts if context.params[option.name] is False else option.opts)[0]
        for option in context.command.params
        if option.name in names
        and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE
    ]
    return f"Ignoring {', '.join(typed)}: {why}." if typed else None


def ignored_in_classic() -> str | None:
    return ignored(*_FOR_FLAGS, why="this is the classic game, not Flags (--rules flags)")


def check_no_guess(no_guess: bool, rules_name: str | None, first_click: str | None) -> None:
    if no_guess and rules_name == "flags":
        raise click.UsageError("--no-guess is for the classic game: leave out --rules flags.")
    if no_guess and first_click == "any":
        raise click.UsageError("--no-guess starts with an opening: leave out --first-click any.")


class Grouped(click.Command):
    """A command whose help lists its options by topic."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        topics = {name: topic for topic, names in _TOPICS.items() for name in names}
        for title in "Options", *_TOPICS:
            options = (each for each in self.get_params(ctx) if isinstance(each, click.Option))
            chosen = (each for each in options if topics.get(each.name or "", "Options") == title)
            if records := list(filter(None, (each.get_help_record(ctx) for each in chosen))):
                with formatter.section(title):
                    formatter.write_dl(records)


class _OutFile(click.Path):
    """A file to be written. A mistyped folder is told before the work, not after it."""

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        path = Path(str(super().convert(value, param, ctx)))
        if not isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on some names)
            raise MinebotError(f"Cannot write {path}: there is no folder {path.parent}. Make it.")
        return path


class _LevelType(click.ParamType):  # type: ignore[type-arg]
    name = "level"

    def convert(self, value: Any, param: Any, ctx: Any) -> Level:
        try:
            return value if isinstance(value, Level) else Level.parse(value)
        except BoardError as error:
            self.fail(str(error), param, ctx)


class _RegionType(click.ParamType):  # type: ignore[type-arg]
    name = "L,T,W,H"

    def convert(self, value: Any, param: Any, ctx: Any) -> "Box":
        from minebot.core.geometry import Box

        try:
            box = Box(*(int(part) for part in value.split(",")))
        except (TypeError, ValueError):
            self.fail(f"{value!r} is not left,top,width,height, such as 0,0,800,600.", param, ctx)
        if box.width < 1 or box.height < 1:
            self.fail("the width and the height must be at least 1.", param, ctx)
        return box


class StrategyType(click.ParamType):  # type: ignore[type-arg]
    """One of these names, or a function in a file."""

    def __init__(self, *choices: str) -> None:
        self.choices, self.name = choices, "strategy"

    def get_metavar(self, param: Any, ctx: Any) -> str:
        return f"[{'|'.join(self.choices)}|FILE.py:FUNCTION]"

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        if value in self.choices or callable(value):
            return value
        file, _, function = value.rpartition(":")
        if not (file and function.isidentifier()):
            names = ", ".join(self.choices)
            self.fail(f"{value!r} is none of {names}, nor FILE.py:FUNCTION.", param, ctx)
        from minebot.core.strategy import load_strategy

        return load_strategy(Path(file), function)


class _KeyType(click.ParamType):  # type: ignore[type-arg]
    name = "key"

    def convert(self, value: Any, param: Any, ctx: Any) -> str:
        from minebot.core.settings import key_name

        name = key_name(value)
        if name is None:
            self.fail(f"{value!r} is no usable key here: try f8, end or a letter.", param, ctx)
        return name


OUT_FILE = _OutFile(dir_okay=False)
KEY = _KeyType()

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
skin = click.option("--skin", metavar="NAME", help="The game's skin. Default: recognise it.")
skins_file = click.option(
    "--skins",
    "skins_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A further skins file.",
)
mines = click.option(
    "--mines",
    type=click.IntRange(0, MAX_SIDE**2),
    metavar="N",
    help="The mine total. Default: the game's counter.",
)
region = click.option("--region", type=_RegionType(), help="Look only at this part of the screen.")
level = click.option(
    "--level", type=_LevelType(), help="beginner, intermediate, expert, or WxHxM (20x12x35)."
)
seed = click.option(
    "--seed", type=click.IntRange(0, 2**62), metavar="S", help="Fixes where the mines are."
)
first_click = click.option(
    "--first-click",
    type=click.Choice(get_args(FirstClick)),
    help="What the game promises of the first click.",
)
no_guess = click.option("--no-guess", is_flag=True, help="Deal boards that logic alone clears.")
strategy = click.option(
    "--strategy",
    type=StrategyType("best", "safest"),
    default="best",
    show_default=True,
    help="Play for the win, take the least risk now, or let your own function guess.",
)
style = click.option(
    "--style",
    type=click.Choice(["plain", "efficient"]),
    default="plain",
    show_default=True,
    help="Open cells one by one, or use the fewest clicks, by flags and chords (a chord is a"
    " click on a number that opens all around it).",
)
rules = click.option(
    "--rules",
    "rules_name",
    type=click.Choice(get_args(RulesName)),
    help="The classic game or two-player Flags.",
)
me = click.option("--me", type=click.Choice(get_args(Player)), help="Flags: your colour.")
bomb = click.option(
    "--bomb",
    type=click.Choice(get_args(BombRule)),
    default="behind",
    show_default=True,
    help="Flags: when a player may drop their bomb.",
)
my_bomb = click.option(
    "--my-bomb/--no-my-bomb", default=None, help="Flags: whether you still have your bomb."
)
their_bomb = click.option(
    "--their-bomb/--no-their-bomb", default=None, help="Flags: whether the opponent has theirs."
)
record = click.option(
    "--record",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder in which this run's recording is made.",
)
trace = click.option(
    "--trace",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also save the game's whole window at each change of state, for a bug report.",
)
no_record = click.option("--no-record", is_flag=True, help="Keep no recording.")
panic_key = click.option(
    "--panic-key", type=_KeyType(), help="The key that stops all input. Default: F8."
)
pause_key = click.option(
    "--pause-key", type=_KeyType(), help="The key that pauses and resumes. Default: F9."
)
board_number = click.option(
    "--board-number",
    type=click.IntRange(1),
    metavar="N",
    help="Which of several boards to take, counting from the left.",
)
games = click.option(
    "--games",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    metavar="N",
    help="How many games to play.",
)
flag = click.option("--flag", "flag_mines", is_flag=True, help="Also flag the mines.")
fast = click.option(
    "--fast",
    is_flag=True,
    help="Do not wait for a browser to paint each press, though its page may shift.",
)
delay = click.option(
    "--delay",
    type=click.FloatRange(0, 60),
    metavar="SECONDS",
    help="Wait this long between clicks, for watching.",
)
yes = click.option("--yes", is_flag=True, help="Ask nothing and start at once.")
wait = click.option(
    "--wait",
    type=click.FloatRange(0, 86_400),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for a board to appear.",
)
