"""YAML as untyped nodes with their lines, so that `010` and `no` mean what they say."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import yaml

from avinas_cli.errors import InputError, Place, clip, suggest
from avinas_cli.game.seeds import normalise

MOST_BYTES = 2**18
MOST_VALUES = 50_000
MOST_DEPTH = 20

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?[0-9][0-9_]{0,30}(?<!_)")
_DECIMAL = re.compile(r"[-+]?([0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?")


def typed(text: str) -> Any:
    """Reads unquoted text as JSON would: a decimal number, true, false, null, or else text."""
    if _INTEGER.fullmatch(text):
        return int(text.replace("_", ""))
    if _DECIMAL.fullmatch(text):
        return float(text)
    return _WORDS.get(text.lower(), text)


class Node:
    def __init__(self, file: Path | str, node: yaml.Node) -> None:
        self._file = file
        self._node = node
        self.line = node.start_mark.line + 1 if node.start_mark else 0
        self.place = Place(file, self.line or None)
        self.is_list = isinstance(node, yaml.SequenceNode)
        self.is_text = isinstance(node, yaml.ScalarNode)

    def error(self, problem: str, fix: str = "") -> InputError:
        return self.place.error(problem, fix)

    def text(self, what: str) -> str:
        if not self.is_text:
            raise self.error(f"{what} must be one value, not a list or a mapping")
        text: str = self._node.value
        return text

    def items(self, what: str) -> list["Node"]:
        if not isinstance(self._node, yaml.SequenceNode):
            raise self.error(
                f"{what} must be a list, as in [a, b] or on lines that start with '- '"
            )
        return [Node(self._file, item) for item in self._node.value]

    def pairs(self, what: str, known: Collection[str] = ()) -> Iterator[tuple[str, "Node", "Node"]]:
        """Each key's text and node, and its value. `known` keys may be in any letter case."""
        if not isinstance(self._node, yaml.MappingNode):
            raise self.error(
                f"{what} must be a mapping of `key: value`, with a space after the colon"
            )
        seen, merged = set(), []
        for key_node, value_node in self._node.value:
            key, value = Node(self._file, key_node), Node(self._file, value_node)
            if key_node.value == "<<" and not key_node.style:
                merged += value.items("") if isinstance(value_node, yaml.SequenceNode) else [value]
                continue
            name = normalise(key.text("a key"))
            name = name.lower().replace("-", "_") if known else name
            if known and name not in known:
                raise key.error(f"unknown key {clip(name)!r}", suggest(name, known))
            if name in seen:
                raise key.error(f"the key {clip(name)!r} is repeated", "keep one")
            seen.add(name)
            yield name, key, value
        for defaults in merged:  # a key that is written out, or merged earlier, wins
            for name, key, value in defaults.pairs("what `<<` merges", known):
                if name not in seen:
                    seen.add(name)
                    yield name, key, value

    def data(self) -> Any:
        """Returns the node as free-form data, such as an option's value."""
        if isinstance(self._node, yaml.ScalarNode):
            return self.text("a value") if self._node.style else typed(self.text("a value"))
        if isinstance(self._node, yaml.SequenceNode):
            return [item.data() for item in self.items("")]
        return {name: value.data() for name, _, value in self.pairs("")}


def from_python(value: object, place: str, as_text: Callable[[object], str] | None = None) -> Node:
    """A caller's value, to be read as a file's would be. `as_text` spells any other object."""

    def convert(value: object, depth: int) -> yaml.Node:
        if depth > MOST_DEPTH:
            raise InputError(f"values may be nested at most {MOST_DEPTH} deep", file=place)
        if isinstance(value, Mapping):
            pairs = [(convert(k, depth + 1), convert(v, depth + 1)) for k, v in value.items()]
            return yaml.MappingNode("", pairs)
        if isinstance(value, list | tuple):
            return yaml.SequenceNode("", [convert(item, depth + 1) for item in value])
        if isinstance(value, str | os.PathLike):
            return yaml.ScalarNode("", str(os.fspath(value)), style='"')
        if value is None or isinstance(value, Real):
            return yaml.ScalarNode("", "" if value is None else str(value))
        if as_text is None:
            raise InputError(f"give text or a number, not a {type(value).__name__}", file=place)
        return yaml.ScalarNode("", as_text(value), style='"')

    return Node(place, convert(value, 0))


def read_yaml(file: Path, kind: str, starter: str) -> Node:
    """Reads a YAML file. `kind` is what the file should be, and `avinas new STARTER` writes one."""
    fix = f"`avinas new {starter} FILE` writes a {kind}"
    try:
        with file.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(str(error.strerror), fix, file=file) from None
    return parse_yaml(file, content, kind, fix)


def parse_yaml(file: Path, content: bytes, kind: str, fix_if_empty: str) -> Node:
    if len(content) > MOST_BYTES:
        raise InputError(f"a {kind} may be at most {MOST_BYTES >> 10} KB", file=file)
    try:
        _check_depth(content)
        root = yaml.compose(content, Loader=yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(file, error, content) from None
    except yaml.reader.ReaderError as error:
        line = content[: error.position].count(b"\n") + 1
        raise InputError(
            f"{error.reason}", "save it as plain UTF-8 text", file=file, line=line
        ) from None
    if root is None:
        raise InputError("the file is empty", fix_if_empty, file=file, line=1)
    _check_size(file, root)
    return Node(file, root)


def _check_depth(content: bytes) -> None:
    """Refuses YAML that is nested too deeply, which would crash libyaml.

    libyaml is used because it takes legal tabs, which PyYAML's own parser refuses.
    """
    depth = 0
    for event in yaml.parse(content, Loader=yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MOST_DEPTH + 1:
            raise yaml.MarkedYAMLError(None, None, "too great a nesting depth", event.start_mark)  # type: ignore[arg-type]


def _syntax_error(file: Path, error: yaml.MarkedYAMLError, content: bytes) -> InputError:
    mark = error.problem_mark or error.context_mark
    problem = error.problem or "it is not YAML"
    fix = "check the indentation, colons and quotes"
    lines = content.splitlines()[mark.line :] if mark else []
    if "nesting depth" in problem:
        fix = f"values may be nested at most {MOST_DEPTH} deep"
    elif lines and re.match(rb"[ -]*\t", lines[0]):
        fix = "indent with spaces, not tabs"
    elif "\xa0".encode() in content:
        fix = "the file has no-break spaces, as pasted text may: make them ordinary ones"
    elif "escape" in problem or "hex" in problem:
        fix = "put text with a backslash in single quotes"
    return InputError(clip(problem, 160), fix, file=file, line=mark.line + 1 if mark else 1)


def _check_size(file: Path, root: yaml.Node) -> None:
    """Aliases share nodes, so a small file can stand for an enormous or endless one."""
    waiting = [(root, 0)]
    values = 0
    while waiting:
        node, depth = waiting.pop()
        values += 1 + (len(node.value) // 64 if isinstance(node, yaml.ScalarNode) else 0)
        if depth > MOST_DEPTH or values > MOST_VALUES:
            limits = f"{MOST_VALUES:,} values, nested {MOST_DEPTH} deep"
            raise Node(file, node).error(f"with its aliases expanded, a file may hold {limits}")
        if isinstance(node, yaml.SequenceNode):
            waiting += [(item, depth + 1) for item in node.value]
        elif isinstance(node, yaml.MappingNode):
            waiting += [(part, depth + 1) for pair in node.value for part in pair]
