"""Keeps a copy of the visit in the browser, and restores it in a new Streamlit session."""
