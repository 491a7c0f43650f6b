"""Results, running totals, and the boards and history that are read from them."""
