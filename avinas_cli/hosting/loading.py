"""Imports and builds a Python bot, in whichever process is to run it."""

import dis
import importlib
import inspect
import os
import random
import sys
import traceback
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from avinas_cli.bot import Bot
from avinas_cli.errors import InputError, Interrupted, clip, suggest
from avinas_cli.game.actions import METHODS
from avinas_cli.game.match import Reason
from avinas_cli.hosting.neighbours import import_file
from avinas_cli.hosting.own_lines import own_line
from avinas_cli.hosting.specs import BotClass, Description, Fault, Source

_NUMPY_GENERATORS = ("Generator", "RandomState")
_OURS = ("avinas_cli.", "avinas_bots.")
_RAISE = bytes([dis.opmap["RAISE_VARARGS"]])


def load_class(source: Source) -> type[Bot]:
    found: Any = source.given.bot if source.given else _import_class(source)
    if not _is_bot(found):
        raise TypeError(f"{source.attribute or source.module} must extend avinas_cli.Bot")
    if found.play is Bot.play:
        problem = f"{source.attribute} must define play(self, view)"
        raise TypeError("; ".join(filter(None, (problem, _misspelt(found)))))
    bot_class: type[Bot] = found
    return bot_class


def _import_module(source: Source) -> ModuleType:
    return import_file(source) if source.file else importlib.import_module(source.module)


def _import_class(source: Source) -> object:
    module = _import_module(source)
    if source.file and not hasattr(module, source.attribute):
        classes = [name for name, value in vars(module).items() if _is_bot(value) and name != "Bot"]
        fix = suggest(source.attribute, classes) if classes else "define a subclass of Bot"
        raise InputError(f"the file has no class {source.attribute}", fix)
    return reduce(getattr, filter(None, source.attribute.split(".")), module)


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot)


def build_bot(bot_class: type[Bot], options: dict[str, Any], seed: str) -> Bot:
    bot = object.__new__(bot_class)
    bot.rng = random.Random(int(seed, 16))
    bot_class.__init__(bot, **options)
    return bot


def hears_deal_over(bot: Bot) -> bool:
    return type(bot).deal_over is not Bot.deal_over and callable(type(bot).deal_over)


def arguments_of(source: Source) -> list[str]:
    """Returns a bot's `sys.argv`, in which `argparse` must find nothing of ours."""
    return [source.file or source.module]


def describe(source: Source, load: Callable[[], type[Bot]]) -> Description:
    return _or_why_not(source, lambda: _describe(load()))


def survey(source: Source) -> Description:
    return _or_why_not(source, lambda: Description(classes=_classes_in(_import_module(source))))


def _classes_in(module: ModuleType) -> list[BotClass]:
    classes = []
    for name, value in list(vars(module).items()):
        if _is_bot(value) and _can_play(value):
            one = BotClass(
                name=name,
                is_own=value.__module__ == module.__name__ and value.__name__ == name,
                decides=not {"play", "act"}.isdisjoint(vars(value)),
                bases=[base.__name__ for base in value.__mro__[1:]],
            )
            classes.append(one)
    return classes


def _can_play(bot_class: type[Bot]) -> bool:
    """Whether a class has a way to play.

    `Bot.play` and `PolicyBot.act` are only there to be replaced.
    """
    method = getattr(bot_class, "act", None)
    if getattr(bot_class.play, "__module__", "") != "avinas_cli.policy_bot":
        method = bot_class.play
    is_ours = getattr(method, "__module__", "").startswith("avinas_cli.")
    return not is_ours and not inspect.isabstract(bot_class)


def _or_why_not(source: Source, describing: Callable[[], Description]) -> Description:
    try:
        return describing()
    except InputError as error:
        return Description(error=clip(error.problem, 300), fix=clip(error.fix, 300))
    except BaseException as error:
        if _is_ctrl_c(error):
            raise
        # From Python 3.14, a debugger with no keyboard exits, and does not raise BdbQuit.
        is_the_debugger = Path(traceback.extract_tb(error.__traceback__)[-1][0]).name == "pdb.py"
        kind = "BdbQuit" if is_the_debugger else type(error).__name__
        return Description(error=clip(f"{kind}: {error}", 300) + _place(error, source))


def _describe(bot_class: type[Bot]) -> Description:
    description = Description(summary=clip((bot_class.__doc__ or "").strip().split("\n")[0], 120))
    description.hint = _misspelt(bot_class)
    description.uses_solver = "avinas_cli.solver.position" in sys.modules
    description.shares_generator = _shares_generator(bot_class)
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


def _misspelt(bot_class: type[Bot]) -> str:
    """Names a method that is never called, though its name is nearly that of one that would be."""
    own = [one for one in bot_class.__mro__ if not one.__module__.startswith(_OURS)]
    methods = {name: value for one in own[:-1] for name, value in vars(one).items()}
    missing = [name for name in (*METHODS.values(), "deal_over") if name not in methods]
    for name in (name for name in methods if name[0] != "_" and callable(methods[name])):
        if not hasattr(Bot, name):
            from difflib import get_close_matches  # slow to import, and seldom needed

            for meant in get_close_matches(name.lower(), missing, n=1, cutoff=0.8):
                return f"avinas never calls {clip(name)}; did you mean {meant}?"
    return ""


def _shares_generator(bot_class: type[Bot]) -> bool:
    """Whether a module beside the bot's, or a class in one, holds a generator."""
    modules = {
        name: vars(one) for name, one in sys.modules.copy().items() if type(one) is ModuleType
    }
    if not (file := modules.get(bot_class.__module__, {}).get("__file__")):
        return False
    folder = f"{Path(file).parent}{os.sep}"
    own = [one for one in modules.values() if str(one.get("__file__")).startswith(folder)]
    values = [
        value
        for one in own
        if "site-packages" not in one["__file__"][len(folder) :]
        for value in one.values()
    ]
    values += [
        member for one in values if issubclass(type(one), type) for member in vars(one).values()
    ]
    kinds = set(map(type, values))
    return any(
        issubclass(kind, random.Random) or kind.__name__ in _NUMPY_GENERATORS for kind in kinds
    )


def _place(error: BaseException, source: Source) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return ""  # its own text has the place
    file, line = own_line("".join(traceback.format_tb(error.__traceback__)), source)
    return f" ({clip(file, 100)}, line {line})" if file else ""


def _is_ctrl_c(error: BaseException) -> bool:
    """Whether an error came from Ctrl-C, and not from a bot's `raise`.

    Outside our own command, both are a plain KeyboardInterrupt.
    """
    trace = error.__traceback__
    if type(error) is not KeyboardInterrupt or trace is None:
        return isinstance(error, Interrupted)
    while trace.tb_next:
        trace = trace.tb_next
    return trace.tb_frame.f_code.co_code[trace.tb_lasti :][:1] != _RAISE


def crash(error: BaseException) -> Fault:
    """The forfeit for an exception in a bot's own code."""
    if _is_ctrl_c(error):
        raise error
    own_frames = error.__traceback__ and error.__traceback__.tb_next
    text = "".join(traceback.format_exception(type(error), error, own_frames))
    return Fault(Reason.CRASH, clip(type(error).__name__), text)
