"""Loading a package's modules on first use, as scipy does.

`Project` leads to every analysis, and importing them all would slow each short command.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def load_on_first_use(package: str) -> None:
    """Called by a package's `__init__.py`, so that `package.module` needs no import."""

    def load(name: str) -> ModuleType:
        if find_spec(f"{package}.{name}") is None:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return import_module(f"{package}.{name}")

    vars(sys.modules[package])["__getattr__"] = load
