"""Names the fix for the failures that hosting causes, which a bot's author never meets at home."""

import re
import shutil
from pathlib import Path

from avinas_cli.errors import clip
from avinas_cli.hosting.missing_files import files_left_behind, line_to_add, spelt_otherwise
from avinas_cli.hosting.sandbox.toolchains import USUAL_TOOLS
from avinas_cli.hosting.specs import Limits, Source

_DENIED = re.compile(
    "permission ?(denied|error)|operation not permitted|EACCES|EPERM|AccessDenied"
    "|Function not implemented|ENOSYS|read-?only (database|file)",
    re.I,
)
_ABSENT = re.compile(
    "No module named|Cannot find module|Could not find or load|ClassNotFound|NoClassDefFound"
    "|Unable to access jarfile|cannot open shared object"
)
_NO_MEMORY = re.compile("MemoryError|Cannot allocate|out of memory|bad_alloc|new thread", re.I)
_NO_FILE = re.compile(
    "No such file|ENOENT|NoSuchFile|not found|[Cc]an(not|'t) open|unable to open database"
)
_OFFLINE = re.compile("offline|resolve host|name resolution|dial (tcp|udp)|EAI_AGAIN|UnknownHost")
_WAY_OUT = "for bots that you trust, `isolation: process` lifts the sandbox"
# Refusals whose own words name no path, or the wrong one, so that the usual advice is no help.
_OBSCURE_REFUSALS = {
    "tmpfile.*denied": "C's tmpfile() ignores TMPDIR, the one place to write: use mkstemp there",
    "denied.*[\"']/(proc|sys)/|[\"' ]/(proc|sys)/.*denied|psutil.AccessDenied": (
        f"the sandbox hides /proc and /sys, so do without the call that reads them; {_WAY_OUT}"
    ),
    "AddressSanitizer": "the sandbox limits memory, so build it without -fsanitize=address",
    "readonly database|unable to open database": (
        "SQLite can write only in TMPDIR: copy the database there, or open it by a URI that ends"
        " in ?immutable=1"
    ),
    r"Permission denied: '.*/avinas-scratch-": (
        "the sandbox cannot make a file executable during play: hand the program in, or build it"
    ),
}


def advise(text: str, source: Source, limits: Limits) -> str:
    """Returns a likely fix for a bot's failure, or "".

    `text` is the forfeit's explanation and the end of what the bot printed.
    """
    text = text[-4000:]
    if "(Pdb)" in text or "BdbQuit" in text:
        return "a debugger needs the terminal: add --isolation inline to `avinas match`"
    if "EOFError: EOF when reading a line" in text and not source.command:
        return "an isolated bot has no keyboard; to play yourself, enter `human` in `avinas match`"
    if re.search(r"SystemExit: 2\b", text):
        return 'a bot is imported with no arguments, so parse any under `if __name__ == "__main__"`'
    if not limits.allow_bundled and "avinas_bots" in text:
        return "in this league no bot may import the bundled ones, so write that part yourself"
    if spelt := spelt_otherwise(_lines_about_files(text), source, limits):
        return (
            f"the file is called {clip(spelt, 200)}: keep its capitals, and put / between folders"
        )
    left_behind = files_left_behind(_lines_about_files(text), source, limits)
    if limits.sandboxed and not left_behind:
        for sign, advice in _OBSCURE_REFUSALS.items():
            if re.search(sign, text):
                return advice
    if source.fetched_as.startswith("git+") and "No module named" in text:
        return (
            "name it in the `dependencies` of the pyproject.toml; or, if a build makes or moves"
            " that module, enter a wheel, since a repository plays as it is"
        )
    if source.submission and (advice := _about_a_submission(text)):
        return advice
    if left_behind:
        return f"it {line_to_add(left_behind, source)}"
    if limits.sandboxed and (advice := _about_the_sandbox(text, limits)):
        return advice
    is_on_the_path = source.command and Path(source.spec).name == source.spec
    if is_on_the_path and source.original_of(Path(source.folder, source.spec)).is_file():
        return f"that is {source.command[0]}; write ./{source.spec} for the file in this folder"
    if "Exec format error" in text:
        return "the program was built for another system: build it again on this one"
    if source.command and "waited idle" in text and "over move_time" not in text:
        return "a program must answer each line as it comes, end with a newline, and flush stdout"
    if source.copy and not source.submission and _lines_about_files(text):
        if "No module named" in text:
            return "install that package, or put that module beside the bot"
        return "it plays from a copy, so whatever it needs must be under its entry's `files`"
    if _NO_FILE.search(text) and source.folder and not source.copy:
        return f"it runs in {source.folder}, unless the entrant sets `dir`"
    if source.command and text.strip().endswith("without answering") and text.count("\n") < 2:
        return "a program must go on reading lines from stdin, and answer each"
    return ""


def advise_on_a_build(printed: str) -> str:
    absent = re.search(
        r"([\w+.-]+): (?:(?:command )?not found|No such file or directory)$", printed, re.M
    )
    if absent and absent[1] in USUAL_TOOLS and not shutil.which(absent[1]):
        return f"this machine has no {absent[1]} on its PATH, which is for the organiser to install"
    if _OFFLINE.search(printed):
        return (
            "a build has no network: hand in what it would download, or ask the organiser to fetch"
            " those crates or modules"
        )
    return "a build may write only in its own folder" if _DENIED.search(printed) else "mend that"


def is_for_the_organiser(advice: str) -> bool:
    """Whether the fix is one to make in the tournament file."""
    return advice.endswith(_WAY_OUT) or any(key in advice for key in ("`files", "`env`"))


def _lines_about_files(text: str) -> list[str]:
    return [line for line in text.splitlines() if _NO_FILE.search(line) or _ABSENT.search(line)]


def _about_a_submission(text: str) -> str:
    if "attempted relative import" in text:
        return "put an __init__.py in each folder of the package"
    if "No module named" in text:
        return (
            "hand that module in too, in a folder or a zip, or name it in a requirements.txt or in"
            " the `dependencies` of a pyproject.toml"
        )
    if any(re.search(r"""['"/]\.\w""", line) for line in _lines_about_files(text)):
        return "a hidden file is no part of a bot unless a bot.yaml lists it, as in files: [.data]"
    if _NO_FILE.search(text):
        return "hand that file in too, in a folder or a zip, and open it by its relative name"
    return ""


def _about_the_sandbox(text: str, limits: Limits) -> str:
    if _DENIED.search(text):
        if "multiprocessing" in text and re.search("SemLock|shm_open", text):
            return f"the sandbox has shared memory only if user namespaces are allowed; {_WAY_OUT}"
        return (
            "the sandbox forbids this: a bot may read only its own copy, write only in TMPDIR, and"
            f" open no socket; {_WAY_OUT}"
        )
    if "the sandbox's limit of" in text:
        return _WAY_OUT
    if "KeyError" in text and "environ" in text:
        return "the sandbox passes on few variables: set it in the entrant's `env`"
    if _NO_MEMORY.search(text) or "File too large" in text:
        return f"the sandbox allows {limits.memory_limit} MB, unless memory_limit is raised"
    return ""
