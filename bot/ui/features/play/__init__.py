"""Opens tables and handles the clicks at them."""
