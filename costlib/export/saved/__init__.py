"""A workspace, written down as a link or a file. `docs/sharing.md` describes the format."""

from costlib.export.saved.file import read_file, write_file
from costlib.export.saved.link import address, read_link, write_link

__all__ = ["address", "read_file", "read_link", "write_file", "write_link"]
