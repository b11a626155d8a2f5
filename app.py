"""Costscape's entry point: `streamlit run app.py`."""

from costlib.ui.loading import without_collecting

with without_collecting():
    from costlib.ui import shell

shell.run()
