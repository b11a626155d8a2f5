"""Costscape's entry point: `streamlit run app.py`."""

from costlib.ui import shell

shell.run()
