"""Where minebot keeps its files. Nothing here creates a folder."""

from pathlib import Path

import platformdirs

_DIRS = platformdirs.PlatformDirs("minebot", appauthor=False)


def shipped_skins_file() -> Path:
    """`config/` lies inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "config" / "skins.yaml"
    return installed if installed.exists() else package.parent / "config" / "skins.yaml"


def config_folder() -> Path:
    return _DIRS.user_config_path


def cache_folder() -> Path:
    return _DIRS.user_cache_path


def data_folder() -> Path:
    return _DIRS.user_data_path


def recordings_folder() -> Path:
    local = Path("recordings")
    return local if local.is_dir() else data_folder() / "recordings"
