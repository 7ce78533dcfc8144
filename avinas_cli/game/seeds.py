"""How one seed gives rise to others. These hashes are a public contract: see docs/logs.md."""

import hashlib
import os
import unicodedata

SHARED_PREFIX = "same-"


def normalise(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def draw_seed() -> str:
    return os.urandom(16).hex()


def read_seed(seed: str | int | None) -> str:
    """A number is the text of its digits, and None draws a seed. Raises ValueError."""
    if seed == "":
        raise ValueError("a seed cannot be empty")
    return draw_seed() if seed is None else normalise(str(seed))


def sha256(text: str) -> str:
    return hashlib.sha256(normalise(text).encode()).hexdigest()


def mixed_seed(secret: str, public: str | None) -> str:
    return secret if public is None else sha256(f"avinas/1/public/{secret}/{public}")[:32]


def match_seed(league_seed: str, a: str, b: str, round_number: int) -> str:
    """Derives the seed of a round. `a` and `b` are the sides' names in code-point order."""
    return sha256(f"avinas/1/match/{league_seed}/{a}/{b}/{round_number}")[:32]


def shared_seed(league_seed: str, round_number: int) -> str:
    """The match seed of every pairing in that round. Its prefix lets a log alone show that."""
    return SHARED_PREFIX + sha256(f"avinas/1/same/{league_seed}/{round_number}")[:32]


def bot_seed(match_seed: str, seat: str) -> str:
    return sha256(f"avinas/1/bot/{match_seed}/{seat}")[:32]


def stage_seed(competition_seed: str, stage: str) -> str:
    return sha256(f"avinas/1/stage/{competition_seed}/{stage}")[:32]


def lot(seed: str, number: int) -> str:
    """The ticket of the entrant with that seeding. The lowest wins."""
    return sha256(f"avinas/1/lot/{seed}/{number}")


def is_guessable(seed: str) -> bool:
    """Whether a bot could find it by trying seeds against its own hand."""
    return len(seed) < 24 or len(set(seed)) < 8
