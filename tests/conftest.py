import compileall
import os

import pytest
from helpers import ROOT, USUAL_SETTINGS, avinas, command_server, write_league
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


# The others need fork, signals, the sandbox, a shell, or the compiled solver.
ON_WINDOWS = (
    "audit/test_audit",
    "audit/test_evidence",
    "audit/test_table_records",
    "display/test_replay",
    "entrants/test_tournament_file",
    "game/",
    "logs/",
    "organising/test_competitions",
    "organising/test_rulings",
    "play/test_running",
    "play/test_same_deals",
    "results/",
    "stats/",
    "test_released",
    "test_windows",
)


# Their tests are all slow, and they import packages that `make test` does not install.
SLOW_FILES = (
    "play/test_cluster.py",
    "web/test_pages.py",
    "web/test_report.py",
    "web/test_viewer.py",
)


def pytest_addoption(parser):
    parser.addoption("--part", choices=("quick", "slow"), help="Run only this part of the tests.")


def pytest_ignore_collect(collection_path, config):
    if not collection_path.is_relative_to(ROOT / "tests"):
        return None
    name = collection_path.relative_to(ROOT / "tests").as_posix()
    if config.getoption("part") == "quick" and name in SLOW_FILES:
        return True
    if os.name == "nt" and not any(name.startswith(p) or p.startswith(name) for p in ON_WINDOWS):
        return True
    return None


def pytest_collection_modifyitems(config, items):
    def is_slow(item):
        in_slow_file = item.path.relative_to(ROOT / "tests").as_posix() in SLOW_FILES
        return in_slow_file or item.get_closest_marker("slow") is not None

    if part := config.getoption("part"):
        items[:] = [item for item in items if is_slow(item) == (part == "slow")]


def pytest_configure(config):
    """Where Python may write no bytecode, each of our many processes would compile it all."""
    for package in () if hasattr(config, "workerinput") else ("avinas_cli", "bots"):
        compileall.compile_dir(ROOT / package, quiet=1)


@pytest.fixture(scope="session", autouse=True)
def forked_commands():
    server = command_server()
    yield
    if server:
        server.close()


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Every test runs in an empty folder outside the checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AVINAS_CACHE", f"{tmp_path}-cache")


@pytest.fixture
def isolation_process(monkeypatch):
    monkeypatch.setitem(USUAL_SETTINGS, "isolation", "process")


@pytest.fixture(scope="session")
def league(tmp_path_factory):
    """A finished league with a liar in it. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("league")
    entrants = ["random", "greedy", {"bot": "liar", "options": {"rate": 0.3}}]
    file = write_league(entrants, folder / "league.yaml", rounds=3, ram_value=0.5)
    avinas("run", file, "--out", folder / "out", "--workers", 1)
    return folder / "out"
