"""What a file of code mentions: the modules that it imports, and the words that may name files."""

import ast
import contextlib
import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

MOST_BYTES = 8 * 2**20  # a larger file is hashed, but not read for what it mentions

_QUOTING = {".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".pm", ".lua", ".php", ".r", ".jl", ".java"}
CODE_SUFFIXES = {".py", ".sh", ".class", ".jar", ".so", ".pyd", *_QUOTING}

_QUOTED = re.compile(r"""["'`]([^"'`\n]{1,200})["'`]""")
_BARE = re.compile(r"[\w./$+-]{2,200}")
_GENERATORS = {"Random", "RandomState", "default_rng"}
_WRITING = {"write_text", "write_bytes", "touch", "FileHandler", "basicConfig"}
_SAVING = re.compile(
    "mkdir|makedirs|save|dump|write|to_|connect|Handler|rename|copy|move|run|system|Popen"
)


@dataclass
class References:
    imports: set[str] = field(default_factory=set)  # dotted; a relative one has its leading dots
    texts: set[str] = field(default_factory=set)  # strings, which may name a file or a folder
    words: set[str] = field(default_factory=set)  # of a shell script or a binary
    written: set[str] = field(default_factory=set)  # strings that name a file to be written
    read: set[str] = field(default_factory=set)  # strings that are put to another use, too
    names: set[str] = field(default_factory=set)  # of variables, attributes and base classes
    defines_a_bot: bool = False
    shares_generator: bool = False  # a seeded one, made when the module is imported
    may_write: bool = True  # only Python is read closely enough to rule it out


def references_of(file: Path) -> References:
    try:
        content = file.read_bytes() if file.stat().st_size <= MOST_BYTES else b""
    except OSError:
        return References()
    suffix, first_line = file.suffix.lower(), content[:200].partition(b"\n")[0]
    if suffix == ".py" or re.match(b"#!.*python", first_line):
        return python_references(content)
    if suffix == ".jar":
        return References(words=_words_in_jar(file))
    text = content.decode(errors="replace")
    if suffix in _QUOTING or re.match(b"#!.*(node|ruby|perl)", first_line):
        return References(texts=set(_QUOTED.findall(text)))
    return References(words=_words_in_class(text) if suffix == ".class" else {*_BARE.findall(text)})


def python_references(content: bytes) -> References:
    found = References(may_write=False)
    try:
        nodes = list(ast.walk(ast.parse(content)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return found  # loading the bot will say what is wrong
    uses: Counter[str] = Counter()  # other than to write
    for node in nodes:
        if isinstance(node, ast.Import):
            found.imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (f"{node.module}." if node.module else "")
            found.imports.update(module + alias.name for alias in node.names)
            found.names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            found.texts.add(node.value)
            uses[node.value] += 1
        elif isinstance(node, ast.Name | ast.Attribute):
            found.names.add(_name(node))
        elif isinstance(node, ast.ClassDef):
            found.defines_a_bot |= any(_name(base) == "Bot" for base in node.bases)
        elif isinstance(node, ast.Call):
            written = _written_by(node)
            found.written.update(written or ())
            uses.subtract(written or ())
            found.may_write |= written is not None or bool(_SAVING.search(_name(node.func)))
    found.read = set(+uses)
    scopes = [node for node in nodes if isinstance(node, ast.Module | ast.ClassDef)]
    values = [getattr(line, "value", None) for scope in scopes for line in scope.body]
    found.shares_generator = any(
        isinstance(v, ast.Call) and _name(v.func) in _GENERATORS for v in values
    )
    return found


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def _written_by(call: ast.Call) -> list[str] | None:
    """The strings in the name of the file that a call writes; None if it writes none."""
    name, is_method = _name(call.func), isinstance(call.func, ast.Attribute)
    modes = [keyword.value for keyword in call.keywords if keyword.arg == "mode"]
    modes += call.args[not is_method : 2]
    if name == "open" and any(re.fullmatch("rb?[+]b?", _text(mode)) for mode in modes):
        return []
    if name == "open" and any(re.fullmatch("[wax][bt+]*", _text(mode)) for mode in modes):
        return [*filter(None, map(_text, ast.walk(call)))]
    if name in _WRITING:
        return [*filter(None, map(_text, ast.walk(call.func if "write" in name else call)))]
    return None


def _text(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _words_in_jar(jar: Path) -> set[str]:
    """Those of its class path, and of as many of its classes as fit the limit."""
    text = b""
    with contextlib.suppress(Exception), zipfile.ZipFile(jar) as files:  # it fails in many ways
        text = re.sub(rb"\r?\n ", b"", files.open("META-INF/MANIFEST.MF").read(MOST_BYTES))
        parts = [entry for entry in files.infolist() if entry.filename.endswith(".class")]
        if sum(entry.file_size for entry in parts) <= MOST_BYTES:
            text += b"".join(map(files.read, parts))
    return _words_in_class(text.decode(errors="replace"))


def _words_in_class(text: str) -> set[str]:
    """The byte before a name is its length, which may look like a letter of it."""
    return {word[start:] for word in _BARE.findall(text) for start in (0, 1)}
