"""Reads JSON whose keys and keywords may be in any letter case."""

from functools import cache
from typing import Any

import msgspec
import msgspec.inspect as types

from avinas_cli.errors import clip
from avinas_cli.game.cards import SYMBOLS_TO_LETTERS

_decode = msgspec.json.Decoder().decode
_decode_array = msgspec.json.Decoder(list[msgspec.Raw]).decode
_decode_object = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_type_info = cache(types.type_info)


def respelled(text: bytes, model: type) -> Any:
    """The JSON as `model` spells it, less the keys that it lacks. Raises ValueError."""
    return _respell(msgspec.json.decode(text, type=msgspec.Raw), _type_info(model))


def _fold(word: str) -> str:
    return word.translate(SYMBOLS_TO_LETTERS).strip().lower().replace("-", "_")


def _respell(text: msgspec.Raw, kind: types.Type) -> Any:
    if isinstance(kind, types.UnionType):
        kind = kind.types[0]  # the other is None
    opening = bytes(memoryview(text)[:1])
    if opening == b"[" and isinstance(kind, types.ListType):
        return [_respell(item, kind.item_type) for item in _decode_array(text)]
    if opening == b"{" and isinstance(kind, types.StructType):
        return _respell_object(text, {field.name: field.type for field in kind.fields})
    if opening == b"{" and isinstance(kind, types.DictType):
        keys = [_keyword(key, kind.key_type) for key in _decode_object(text)]
        if len(set(keys)) < len(keys):
            raise ValueError("two keys of one object differ only in letter case")
        return dict(zip(keys, _decode(text).values(), strict=True))
    return _keyword(_decode(text), kind)


def _respell_object(text: msgspec.Raw, fields: dict[str, types.Type]) -> dict[str, Any]:
    names = {name.lower(): name for name in fields}
    values: dict[str, Any] = {}
    for key, value in _decode_object(text).items():
        name = key if key in fields else names.get(_fold(key))
        if name in values:
            raise ValueError(f"two keys differ only in letter case; keep one {clip(key)!r}")
        if name:
            values[name] = _respell(value, fields[name])
    return values


def _keyword(value: Any, kind: types.Type) -> Any:
    if isinstance(value, str) and isinstance(kind, types.EnumType | types.LiteralType):
        choices = kind.values if isinstance(kind, types.LiteralType) else tuple(kind.cls)
        return next((str(one) for one in choices if _fold(str(one)) == _fold(value)), value)
    return value
