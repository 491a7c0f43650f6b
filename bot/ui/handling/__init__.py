"""What features share: declaring commands, opening a table, submitting a click, and the services behind them."""
