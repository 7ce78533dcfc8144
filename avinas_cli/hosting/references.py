"""What a file of code mentions: the modules that it imports, and the words that may name files."""

import ast
import contextlib
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

MOST_BYTES = 8 * 2**20  # a larger file is hashed, but not read for what it mentions

_QUOTING = {".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".pm", ".lua", ".php", ".r", ".jl", ".java"}
CODE_SUFFIXES = {".py", ".sh", ".class", ".jar", ".so", ".pyd", *_QUOTING}

_QUOTED = re.compile(r"""["'`]([^"'`\n]{1,200})["'`]""")
_BARE = re.compile(r"[\w./$+-]{2,200}")
_WRITING = {"write_text", "write_bytes", "touch", "mkdir", "makedirs", "FileHandler", "basicConfig"}


@dataclass
class References:
    imports: set[str] = field(default_factory=set)  # dotted; a relative one has its leading dots
    texts: set[str] = field(default_factory=set)  # strings, which may name a file or a folder
    words: set[str] = field(default_factory=set)  # of a shell script or a binary
    written: set[str] = field(default_factory=set)  # strings that name a file to be written
    names: set[str] = field(default_factory=set)  # of variables, attributes and base classes
    defines_a_bot: bool = False


def references_of(file: Path) -> References:
    try:
        content = file.read_bytes() if file.stat().st_size <= MOST_BYTES else b""
    except OSError:
        return References()
    suffix, first_line = file.suffix.lower(), content[:200].partition(b"\n")[0]
    if suffix == ".py" or re.match(b"#!.*python", first_line):
        return python_references(content)
    if suffix == ".jar":
        return References(words=_class_path_in(file))
    text = content.decode(errors="replace")
    if suffix in _QUOTING or re.match(b"#!.*(node|ruby|perl)", first_line):
        return References(texts=set(_QUOTED.findall(text)))
    return References(words=set(_BARE.findall(text)))


def python_references(content: bytes) -> References:
    found = References()
    try:
        nodes = list(ast.walk(ast.parse(content)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return found  # loading the bot will say what is wrong
    for node in nodes:
        if isinstance(node, ast.Import):
            found.imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (f"{node.module}." if node.module else "")
            found.imports.update(module + alias.name for alias in node.names)
            found.names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            found.texts.add(node.value)
        elif isinstance(node, ast.Name | ast.Attribute):
            found.names.add(_name(node))
        elif isinstance(node, ast.ClassDef):
            found.defines_a_bot |= any(_name(base) == "Bot" for base in node.bases)
        elif isinstance(node, ast.Call):
            found.written.update(_written_by(node))
    return found


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def _written_by(call: ast.Call) -> list[str]:
    name = _name(call.func)
    if name != "open" and name not in _WRITING:
        return []
    parts = [call.func] if name.startswith("write_") else [call]
    constants = [n for part in parts for n in ast.walk(part) if isinstance(n, ast.Constant)]
    texts = [constant.value for constant in constants if isinstance(constant.value, str)]
    writes = name != "open" or any(re.fullmatch("[wax][bt+]*", text) for text in texts)
    return texts if writes else []


def _class_path_in(jar: Path) -> set[str]:
    with contextlib.suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(jar) as files:
        manifest = files.open("META-INF/MANIFEST.MF").read(MOST_BYTES).decode(errors="replace")
        lines = re.findall("^Class-Path:(.*)", re.sub(r"\r?\n ", "", manifest), re.M)
        return set(" ".join(lines).split())
    return set()
