"""Avinas as a library. `__init__.pyi` lists the whole public API: see docs/api.md."""

# The command imports this before it can handle Ctrl-C, so it does as little as possible.
import sys

import lazy_loader


class _BuildFinder:
    """Lets `_build` choose between a compiled module and its source."""

    def find_spec(self, name: str, path: object, target: object = None) -> object:
        if name.startswith("avinas_cli.") and name.count(".") >= 2:
            from avinas_cli._build import source_spec

            return source_spec(name)
        return None


sys.meta_path.insert(0, _BuildFinder())

# Names load on first use, so that `avinas --help` need not import the engine.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("__version__")
