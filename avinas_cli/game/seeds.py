"""How one seed gives rise to others. These hashes are a public contract: see docs/logs.md."""

import hashlib
import os
import unicodedata


def normalise(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def draw_seed() -> str:
    return os.urandom(16).hex()


def sha256(text: str) -> str:
    return hashlib.sha256(normalise(text).encode()).hexdigest()


def match_seed(league_seed: str, a: str, b: str, round_number: int) -> str:
    """`a` and `b` are the sides' names in code-point order."""
    return sha256(f"avinas/1/match/{league_seed}/{a}/{b}/{round_number}")[:32]


def bot_seed(match_seed: str, seat: str) -> str:
    return sha256(f"avinas/1/bot/{match_seed}/{seat}")[:32]
