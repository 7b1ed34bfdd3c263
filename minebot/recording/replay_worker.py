"""Prints a player's replay file as JSON. It runs as a child process, because ms_toollib aborts
the interpreter on a damaged file.

Usage: python replay_worker.py CLASS PATH
"""

import contextlib
import json
import sys

_MOST_MEMORY = 2 << 30
_AFTER_THE_END = 1e8


def main(class_name: str, path: str) -> None:
    import ms_toollib

    if sys.platform != "win32":
        import resource

        for limit, most in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, _MOST_MEMORY):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(limit, (most, most))
    video = getattr(ms_toollib, class_name)(path)
    video.parse()
    video.analyse()
    video.current_time = _AFTER_THE_END  # the click counts read zero before it
    clicks = []
    for event in video.events:
        if event.useful_level and event.event.is_mouse():
            mouse = event.event.unwrap_mouse()
            row, column = mouse.y // video.pix_size, mouse.x // video.pix_size
            was_open = event.prior_game_board.game_board[row][column] <= 8
            clicks.append([event.time, event.useful_level, row, column, was_open])
    facts = {"seconds": video.rtime, "click_count": video.cl, "player": video.player_identifier}
    json.dump({"layout": video.board, "clicks": clicks, **facts}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
