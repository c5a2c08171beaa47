"""Serves the table of moved names to Python's import system."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from quiz.compatibility.moved import MOVED


def install() -> None:
    # First, so that a checkout's leftover __pycache__ folder is not taken for the old package.
    sys.meta_path.insert(0, _MovedModules())


def names_moved_from(module: str) -> Callable[[str], Any]:
    """The `__getattr__` of a module that is still there, but has lost some names."""

    def find(name: str) -> Any:
        path = f"{module}.{name}"
        if name.startswith("__") or not (new_path := _new_path(path)):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        holder, _, attribute = new_path.rpartition(".")
        return getattr(import_module(holder), attribute)

    return find


def _new_path(path: str) -> str | None:
    old = max((old for old in MOVED if f"{path}.".startswith(f"{old}.")), key=len, default=None)
    return old and MOVED[old] + path.removeprefix(old)


class _MovedModules(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        new_name = _new_path(name) if name.startswith(("quiz.", "recommender.")) else None
        if not new_name or not (new := find_spec(new_name)):
            return None
        return ModuleSpec(name, self, loader_state=new_name, is_package=bool(new.submodule_search_locations))

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        new = import_module(module.__spec__.loader_state)
        public = getattr(new, "__all__", [name for name in vars(new) if not name.startswith("_")])
        vars(module).update(__getattr__=names_moved_from(module.__name__), __all__=public)
