"""Holds one module for each part of the benchmark, each with `measure(plan, progress)`."""
