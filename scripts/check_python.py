"""Fails, saying why, unless our libraries have wheels for the Python that runs this.

`run` and `run.ps1` choose a Python by it, so it must parse on old ones too.
`python -m scripts.check_wheels` checks it against the registry.
"""

import platform
import sys
import sysconfig


def objection(system, version):
    """`system` is as sysconfig names it, such as win-arm64. None if all is well."""
    if version < (3, 10):
        return "minebot needs Python 3.10 or newer"
    if system == "win32":
        return "minebot needs a 64-bit Python"
    if system == "win-arm64" and not (3, 12) <= version <= (3, 14):
        return "On ARM, minebot needs an x64 Python, or else Python 3.12 to 3.14"
    if system == "macosx-x86_64" and version > (3, 13):
        return "On an Intel Mac, minebot needs Python 3.10 to 3.13"
    return None


if __name__ == "__main__":
    # One build serves both kinds of Mac, so its name does not tell them apart.
    here = "macosx-" + platform.machine() if sys.platform == "darwin" else sysconfig.get_platform()
    reason = objection(here, sys.version_info[:2])
    if reason:
        sys.exit(reason + ", and this is " + platform.python_version() + ".")
