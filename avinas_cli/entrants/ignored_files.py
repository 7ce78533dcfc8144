"""The names that are passed over in a folder, written as in a .gitignore."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

CACHE_MARK = "CACHEDIR.TAG"  # as in the `target` folder of a Rust project

# A submission's hash leaves these out, so a change here gives stored ones another hash.
_LITTER = (
    *("__MACOSX", "._*", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".idea", ".vscode"),
    *("__pycache__", ".venv", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".ipynb_checkpoints"),
)
_PAPERS = (
    "readme",
    "*.md",
    "*.txt",
    "*.csv",
    "*.yaml",
    "*.yml",
    "*.json",
    "*.html",
    "*.pdf",
    "*.xlsx",
)
_DOCUMENTS = (
    *(".*", "readme*", "licen[cs]e*", "*.md", "*.pdf", "*.doc", "*.docx", "*.odt", "*.rtf"),
    *("*.tex", "*.ppt", "*.pptx", "*.html", "*.ipynb", "*.png", "*.jpg", "*.jpeg", "*.mp4"),
)
_BESIDE_CODE = (
    "build/",
    "dist/",
    "docs/",
    "test/",
    "tests/",
    "node_modules/",
    "*.egg-info/",
    ".*/",
)
_TOOLS = ("test_*.py", "*_test.py", "conftest.py", "setup.py", "noxfile.py", "__main__.py")
_HIDDEN_OR_WRITTEN = (".*", "*.log", "*.egg-info")


def is_litter(name: str) -> bool:
    """What a system or a tool leaves behind."""
    return _matcher(_LITTER).match_file(name)


def is_a_paper(name: str) -> bool:
    """Whether a file in an inbox is one of the organiser's own, such as a roster."""
    return _matcher(_PAPERS).match_file(name.lower())


def is_a_document(name: str) -> bool:
    """Whether a file in a submission is only for people to read."""
    return _matcher(_DOCUMENTS).match_file(name.lower())


def is_scaffolding(path: str) -> bool:
    """Whether a path in a submission is a test, or made by a tool. The bot is sought there last."""
    return _matcher((*_BESIDE_CODE, *_TOOLS)).match_file(path.lower())


def changes_no_move(name: str) -> bool:
    """Whether a file in a bot's folder is no part of the bot, as a hidden file or a log is not."""
    return is_litter(name) or _matcher(_HIDDEN_OR_WRITTEN).match_file(name.lower())


@cache
def _matcher(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # slow to import, and a lone file does without it

    return GitIgnoreSpec.from_lines(patterns)
