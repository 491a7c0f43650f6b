"""What every screen and handler is built from."""
