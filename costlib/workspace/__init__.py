"""The one immutable value that everything on screen derives from: the data, plus the settings."""

from costlib.workspace.settings import Settings
from costlib.workspace.source import Canvas, Source
from costlib.workspace.workspace import Workspace

__all__ = ["Canvas", "Settings", "Source", "Workspace"]
