"""The three permissions that macOS asks for. Without one, a call does nothing and reports no error.

Asking for a permission lists the terminal in its panel, and shows the system's own dialog once.
"""

import HIServices
import Quartz

from minebot.errors import MinebotError

_REMEDY = (
    "allow your terminal under System Settings > Privacy & Security > {}, then restart the terminal"
)


def require_screen_recording() -> None:
    if not Quartz.CGPreflightScreenCaptureAccess():
        Quartz.CGRequestScreenCaptureAccess()
        # Each round costs a restart of the terminal, so the later needs are named now.
        later = " and ".join(_missing_for_play())
        raise MinebotError(
            f"macOS hides the screen from minebot: {_REMEDY.format('Screen Recording')}."
            + f" To let minebot play, allow {later} there too." * bool(later)
        )


def require_listening() -> None:
    if not _may_listen():
        Quartz.CGRequestListenEventAccess()
        raise MinebotError(_REMEDY.format("Input Monitoring"))


def require_control() -> None:
    if missing := _missing_for_play():
        HIServices.AXIsProcessTrustedWithOptions({HIServices.kAXTrustedCheckOptionPrompt: True})
        Quartz.CGRequestListenEventAccess()
        panels = " and under ".join(missing)
        raise MinebotError(f"macOS does not let minebot play: {_REMEDY.format(panels)}.")


def _may_listen() -> bool:
    """The preflight may say no where a tap works. A tap for keys alone fails without the right."""
    if Quartz.CGPreflightListenEventAccess():
        return True
    place = Quartz.kCGSessionEventTap, Quartz.kCGHeadInsertEventTap
    keys, only_listens = 1 << Quartz.kCGEventKeyDown, Quartz.kCGEventTapOptionListenOnly
    tap = Quartz.CGEventTapCreate(*place, only_listens, keys, lambda *call: call[2], None)
    if tap is not None:
        Quartz.CGEventTapEnable(tap, False)
    return tap is not None


def _missing_for_play() -> list[str]:
    granted = {
        "Accessibility": HIServices.AXIsProcessTrusted(),
        "Input Monitoring": _may_listen(),
    }
    return [panel for panel, is_granted in granted.items() if not is_granted]
