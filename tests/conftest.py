import os
import time
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

from tests.support.display import Display

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# pytest imports a file before it looks at its marks, and the desktop jobs have none of these.
_NEEDS = {
    "Xlib": ["live", "*/test_live.py", "display/test_overlay.py", "cli/test_play.py"],
    "jeepney": ["desktop/test_portals.py"],
    "playwright": ["web/test_in_*.py", "recording/test_page.py"],
    "ms_toollib": ["game/test_scoring.py", "recording/test_replay_file.py"],
}
collect_ignore_glob = [
    glob for module, globs in _NEEDS.items() if not find_spec(module) for glob in globs
]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _private_user(tmp_path_factory, monkeypatch):
    """No test sees the person's display, skins, settings or recordings."""
    home = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def display(tmp_path):
    """An X server of this test's own, with openbox."""
    with Display(tmp_path) as started:
        yield started


@pytest.fixture
def own_clock(monkeypatch):
    """Time passes only in sleep, which takes none."""
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: now.append(now.pop() + seconds + 1e-4))
