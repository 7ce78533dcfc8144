"""JSON Schemas, generated from the types that read the files."""

from typing import Any

import msgspec

from avinas_cli.entrants.settings import Tournament
from avinas_cli.game.records import MatchRecord

TYPES = {"log": MatchRecord, "tournament": Tournament}


def schema_of(kind: str) -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    schema = msgspec.json.schema(TYPES[kind])
    if kind == "log":
        for part in schema["$defs"].values():
            part.pop("additionalProperties", None)  # readers pass over keys that they do not know
    return {"$schema": dialect, **schema}
