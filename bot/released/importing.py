"""Resolves the names in `MOVED`, each when it is first asked for."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from bot.released.names import MOVED

_OLD_MODULES = {old.partition(":")[0] for old in MOVED}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:  # an upgraded checkout may keep an old folder for its bytecode
            return ModuleSpec(name, _GoneModuleLoader(), is_package=_is_package(name))
        loader: Any = spec.loader
        loader.exec_module = partial(_run_and_add_old_names, loader.exec_module)
        return spec


class _GoneModule(ModuleType):
    """Forwards changes as well, so that setting a constant through its old path still has its effect."""

    def __getattr__(self, name: str) -> Any:
        return _read(self.__name__, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("__") or _is_package(self.__name__):
            super().__setattr__(name, value)
        else:
            setattr(*_home(self.__name__, name), value)

    def __delattr__(self, name: str) -> None:
        delattr(*_home(self.__name__, name))

    def __dir__(self) -> list[str]:
        return _old_names(self.__name__)


class _GoneModuleLoader(Loader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _GoneModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """There is nothing to run."""


class _MovedMember:
    def __init__(self, new: str) -> None:
        self._new = new

    def __get__(self, instance: object, owner: type) -> Any:
        module, _, path = self._new.partition(":")
        class_name, _, member = path.partition(".")
        home = getattr(import_module(module), class_name)
        if instance is not None and isinstance(instance, home):
            return getattr(instance, member)
        found = getattr(home, member)
        return found if instance is None else found.__get__(instance, owner)


def _run_and_add_old_names(run: Any, module: ModuleType) -> None:
    run(module)
    vars(module)["__getattr__"] = partial(_read, module.__name__)
    for old, new in MOVED.items():
        old_module, _, path = old.partition(":")
        class_name, _, member = path.partition(".")
        if member and old_module == module.__name__:
            setattr(getattr(module, class_name), member, _MovedMember(new))


def _read(old_module: str, name: str) -> Any:
    if name == "__all__" and isinstance(sys.modules[old_module], _GoneModule):
        return _old_names(old_module)
    return getattr(*_home(old_module, name))


def _home(old_module: str, name: str) -> tuple[ModuleType, str]:
    if new := MOVED.get(f"{old_module}:{name}"):
        module, _, name = new.partition(":")
        return import_module(module), name
    # `from package import module` asks for the attribute first, and imports the module only if there is none.
    may_be_a_module = name.islower() and _is_package(old_module)
    if name.startswith("__") or old_module not in MOVED or may_be_a_module:
        raise AttributeError(f"module {old_module!r} has no attribute {name!r}")
    return import_module(MOVED[old_module]), name


def _is_package(module: str) -> bool:
    return any(name.startswith(f"{module}.") for entry in MOVED.items() for name in entry)


def _old_names(old_module: str) -> list[str]:
    listed = [old.partition(":")[2] for old in MOVED if old.startswith(f"{old_module}:")]
    at_new_home = dir(import_module(MOVED[old_module])) if old_module in MOVED else []
    return [name for name in (*listed, *at_new_home) if not name.startswith("_") and "." not in name]
