"""`minebot` with no command."""

from minebot.desktop.signals import interrupt, on_request_to_end
from minebot.desktop.system import NoDisplay, require_tk


def open_home() -> str | None:
    """Returns once the window is closed, or at once with the reason why there can be none."""
    try:
        require_tk()
        from minebot.launcher.window import Launcher

        window = Launcher()
    except NoDisplay as error:
        return f"{str(error).partition(':')[0]}, so minebot cannot open its window."
    with on_request_to_end(interrupt):
        window.run()
    return None
