"""Imports and builds a Python bot, in whichever process is to run it."""

import hashlib
import importlib
import inspect
import random
import sys
import traceback
from functools import cache, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from avinas_cli._build import PACKAGE
from avinas_cli.bot import Bot
from avinas_cli.errors import Interrupted, clip, suggest
from avinas_cli.game.match import Reason
from avinas_cli.hosting.global_random import seed_globals
from avinas_cli.hosting.specs import Description, Fault, Source


@cache
def load_class(source: Source) -> type[Bot]:
    seed_globals("0")  # for whatever the bot draws while it is imported
    module = _run_file(source.file) if source.file else importlib.import_module(source.module)
    if source.file and not hasattr(module, source.attribute):
        classes = [name for name, value in vars(module).items() if _is_bot(value) and name != "Bot"]
        fix = suggest(source.attribute, classes) if classes else "define a subclass of Bot"
        raise ImportError(f"the file has no class {source.attribute}; {fix}")
    found: Any = reduce(getattr, filter(None, source.attribute.split(".")), module)
    if not _is_bot(found):
        raise TypeError(f"{source.attribute or source.module} must extend avinas_cli.Bot")
    if found.play is Bot.play:
        raise TypeError(f"{source.attribute} must define play(self, view)")
    bot_class: type[Bot] = found
    return bot_class


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot)


@cache
def _run_file(file: str) -> ModuleType:
    # Cached bytecode can hide an edit made within the same second, so none is read or written.
    sys.dont_write_bytecode = True
    sys.path.append(str(Path(file).parent))
    module = ModuleType(f"avinas_file_bot_{hashlib.sha256(file.encode()).hexdigest()[:12]}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    exec(compile(Path(file).read_bytes(), file, "exec"), vars(module))
    return module


def build_bot(source: Source, options: dict[str, Any], seed: str) -> Bot:
    bot_class = load_class(source)
    bot = object.__new__(bot_class)
    bot.rng = random.Random(int(seed, 16))
    bot_class.__init__(bot, **options)
    return bot


def describe(source: Source) -> Description:
    try:
        bot_class = load_class(source)
    except Interrupted:
        raise
    except BaseException as error:
        return Description(error=clip(f"{type(error).__name__}: {error}{_place(error)}", 300))
    description = Description(summary=clip((bot_class.__doc__ or "").strip().split("\n")[0], 120))
    if bot_class.__init__ is object.__init__:
        return description
    for parameter in list(inspect.signature(bot_class.__init__).parameters.values())[1:]:
        if parameter.kind is parameter.VAR_KEYWORD:
            description.any_option = True
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            kind = parameter.annotation
            description.options[parameter.name] = getattr(kind, "__name__", str(kind))
            if parameter.default is parameter.empty:
                description.required.append(parameter.name)
    return description


def _place(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if not f.filename.startswith(("<", str(PACKAGE)))]
    theirs = [f for f in theirs if "importlib" not in f.filename]
    return f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""


def crash(error: BaseException) -> Fault:
    """The forfeit for an exception in a bot's own code."""
    if isinstance(error, Interrupted):
        raise error
    own_frames = error.__traceback__ and error.__traceback__.tb_next
    text = "".join(traceback.format_exception(type(error), error, own_frames))
    return Fault(Reason.CRASH, clip(type(error).__name__), text)
