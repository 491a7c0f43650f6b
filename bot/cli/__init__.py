"""Holds the command line's commands, one to a module, each with `configure(parser)` and `run(args)`.

The first line of a command's module docstring is its summary in `--help`.
"""
