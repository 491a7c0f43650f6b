"""One module per part of the benchmark, each with `measure(plan, progress)`."""
