import compileall
import os

import pytest
from helpers import ROOT, avinas, write_league
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


# The others need fork, signals, the sandbox, a shell, or the compiled solver.
ON_WINDOWS = (
    *("audit/test_audit", "audit/test_evidence", "audit/test_table_records", "competition/"),
    *("config/", "display/test_replay", "game/", "league/test_rulings"),
    *("league/test_running", "league/test_same_deals", "league/test_sealing", "logs/", "stats/"),
    *("test_released", "test_windows"),
)


def pytest_ignore_collect(collection_path):
    if os.name == "nt" and collection_path.is_relative_to(ROOT / "tests"):
        name = collection_path.relative_to(ROOT / "tests").as_posix()
        return not any(name.startswith(one) or one.startswith(name) for one in ON_WINDOWS) or None


def pytest_configure(config):
    """Where Python may write no bytecode, each of our many processes would compile it all."""
    for package in () if hasattr(config, "workerinput") else ("avinas_cli", "bots"):
        compileall.compile_dir(ROOT / package, quiet=1)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Every test runs in an empty folder outside the checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AVINAS_CACHE", f"{tmp_path}-cache")


@pytest.fixture(scope="session")
def league(tmp_path_factory):
    """A finished league with a liar in it. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("league")
    entrants = ["random", "greedy", {"bot": "liar", "options": {"rate": 0.3}}]
    file = write_league(entrants, folder / "league.yaml", rounds=3, ram_value=0.5)
    avinas("run", file, "--out", folder / "out", "--workers", 1)
    return folder / "out"
