"""Live tables: the lock and the commit of each move, clocks, outages and win chances."""
