"""JSON Schemas, generated from the types that read the files."""

from typing import Any

import msgspec

from avinas_cli.league.settings import Tournament
from avinas_cli.logs.schema import MatchRecord

TYPES = {"log": MatchRecord, "tournament": Tournament}


def schema_of(kind: str) -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **msgspec.json.schema(TYPES[kind])}
