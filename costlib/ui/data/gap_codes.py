"""A button that switches between reading codes such as −999 as gaps and as numbers."""

from functools import partial

from costlib.text import Translator
from costlib.ui.controls.widgets import action
from costlib.ui.data.uploads import open_table
from costlib.ui.session import state


def gap_codes_button(t: Translator) -> None:
    """Shows the button only if the reader noted such codes and the file can be read again."""
    source = state.visit().workspace.source
    for note in source.table.notes if source.content is not None else ():
        if note.important and note.key in ("table.note.gap_codes", "table.note.gap_codes_kept"):
            keep = note.key == "table.note.gap_codes"
            name = "keep" if keep else "empty"
            action(
                t.markdown(f"data.gap_codes.{name}", codes=note.values["codes"]),
                f"{name}-gap-codes",
                partial(_read_again, keep),
                icon=":material/undo:" if keep else ":material/backspace:",
                help=t("data.gap_codes.help") if source.table.edited else None,
            )


def _read_again(keep: bool) -> None:
    source = state.visit().workspace.source
    if source.content is not None:
        options = {**source.table.given, "keep_gap_codes": keep}
        open_table(source.name, source.content, again=True, **options)
