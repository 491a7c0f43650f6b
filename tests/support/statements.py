"""Compiled SQL that outlives its engine. Each test opens an engine, which would compile every statement again."""

from collections import defaultdict


class _ForAnyEngine(dict):
    """SQLAlchemy's keys begin with an engine's own dialect object."""

    def get(self, key):
        return super().get(key[1:])

    def __setitem__(self, key, compiled):
        super().__setitem__(key[1:], compiled)


_BY_KIND = defaultdict(_ForAnyEngine)


def share_compiled_statements(database):
    database.engine.update_execution_options(compiled_cache=_BY_KIND[database.engine.name])
