"""The one immutable value that everything on screen derives from: the data, plus the settings."""

from costlib.core.settings import Settings
from costlib.workspace.source import Canvas, Source
from costlib.workspace.workspace import Choices, Workspace

__all__ = ["Canvas", "Choices", "Settings", "Source", "Workspace"]
