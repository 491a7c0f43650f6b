"""The parts that every screen and handler is built from."""
