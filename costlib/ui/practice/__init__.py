"""Random exercises on screen: one at a time to practise on, or a whole class's to download."""
