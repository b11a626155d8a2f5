"""The "Share and export" control, and the opening of links."""

from costlib.workspace.results import Results


def open_link() -> None:
    """Opens the link in the address, once."""


def share_control(results: Results, page: str) -> None:
    """`page` is the one that a link reopens."""
