"""Writing, reading, checking and reviewing recordings. docs/recordings.md gives the format."""

from minebot.recording.recorder import Recorder

__all__ = ["Recorder"]
