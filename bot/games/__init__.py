"""Pure rules: frozen states, explicit chance, no I/O."""
