"""Resolve our dependencies, to wheels, for each Python on each platform. Needs uv.

python -m scripts.check_wheels

Fails where the result differs from what `check_python` tells people.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from scripts.check_python import objection

VERSIONS = [(3, minor) for minor in range(10, 16)]
PLATFORMS = {
    "Linux x64": ("linux-x86_64", "x86_64-manylinux_2_28", ""),
    "Linux ARM64": ("linux-aarch64", "aarch64-manylinux_2_28", ""),
    "Windows x64": ("win-amd64", "x86_64-pc-windows-msvc", ""),
    "Windows ARM64": ("win-arm64", "aarch64-pc-windows-msvc", ""),
    "macOS 15, Apple": ("macosx-arm64", "aarch64-apple-darwin", "15.0"),
    "macOS 13, Apple": ("macosx-arm64", "aarch64-apple-darwin", "13.0"),
    "macOS 13, Intel": ("macosx-x86_64", "x86_64-apple-darwin", "13.0"),
}
"""The names of sysconfig and of uv, and the version of macOS."""
PURE_PYTHON = ("pyautogui", "mouseinfo", "pygetwindow", "pyrect", "pyscreeze", "pytweening")
"""Published only as source, but with nothing to compile."""
ON_LINUX = ("python3-xlib", "evdev")
"""Likewise, except that evdev has a few C files, for which `run` installs a compiler."""


def resolve(target, macos, version):
    """The versions of numba and OpenCV, or None if something has no wheel."""
    command = ["uv", "pip", "compile", Path(__file__).parents[1] / "pyproject.toml"]
    command += ["--python-platform", target, "--python-version", "{}.{}".format(*version)]
    command += ["--only-binary=:all:", *(f"--no-binary={name}" for name in PURE_PYTHON + ON_LINUX)]
    env = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": macos}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if "No solution found" in done.stderr:
        return None
    if done.returncode:
        sys.exit(done.stderr)
    return "/".join(re.findall(r"^(?:numba|opencv-python)==(\d+\.\d+)", done.stdout, re.MULTILINE))


def main():
    surprises = []
    print(f"{'numba/OpenCV':<17}", *(f"3.{minor:<9}" for _, minor in VERSIONS))
    for name, (system, target, macos) in PLATFORMS.items():
        found = {version: resolve(target, macos, version) for version in VERSIONS}
        print(f"{name:<17}", *(f"{each or 'none':<11}" for each in found.values()), flush=True)
        surprises += [
            f"{name}, 3.{version[1]}"
            for version, wheels in found.items()
            if bool(wheels) == bool(objection(system, version))
        ]
    if surprises:
        sys.exit(f"scripts/check_python.py is wrong about: {'; '.join(surprises)}.")


if __name__ == "__main__":
    main()
