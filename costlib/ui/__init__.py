"""The only Streamlit code outside `pages/`: the shell, the state and the controls."""
