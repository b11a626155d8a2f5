"""One memory budget for the whole process: all visitors' tables, cached results and work."""

from costlib.workspace.memory.budget import BUDGET, NoRoom
from costlib.workspace.memory.memo import Memo

__all__ = ["BUDGET", "Memo", "NoRoom"]
