"""Controls and displays that the pages share."""
