"""Fills the templates. Whatever they are given is shown as text."""

import math
import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup

from avinas_cli._build import VERSION
from avinas_cli.display.authors.grades import choice_text, why_a_mistake
from avinas_cli.display.formats.tables import counted
from avinas_cli.display.leagues.competition import ruling_text, tie_text
from avinas_cli.display.leagues.standings import elo_text, rams_per_deal_text
from avinas_cli.errors import printable
from avinas_cli.results.atomic_files import save
from avinas_cli.results.folder import REPORT_SIGNATURE, file_name

_TEMPLATES = Path(__file__).with_name("templates")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.M)
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT = re.compile(f"({_LETTER}+(?: {_LETTER}+)*)")


def address(**keys: str) -> str:
    return "#" + urlencode({key: printable(value) for key, value in keys.items()})


def percent(share: float, digits: int = 0) -> str:
    """A half goes up, as it does in the page's script."""
    return f"{math.floor(share * 10 ** (digits + 2) + 0.5) / 10**digits:.{digits}f}%"


def signed(number: float) -> str:
    return f"{number:+z.2f}"


def left_to_right(text: str) -> Markup:
    """Sets each name that is read from right to left apart, so that it scrambles no match's id."""
    parts = _RIGHT_TO_LEFT.split(text)
    return Markup().join(
        Markup("<bdi>%s</bdi>") % part if at % 2 else part for at, part in enumerate(parts)
    )


@cache
def script(main: str) -> Markup:
    """That module and all that it imports, as one script, since a page is one file."""
    modules: dict[str, str] = {}

    def take(name: str) -> None:
        text = (_TEMPLATES / name).read_text("utf-8")
        for imported in _IMPORT.findall(text):
            if imported not in modules:
                take(imported)
        modules[name] = re.sub("(?m)^export ", "", _IMPORT.sub("", text))

    take(main)
    return Markup("\n".join(modules.values()))


def anchor(entrant: str) -> str:
    """Its place in a season's front page, whatever its rank."""
    return f"entrant-{file_name(entrant)}"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(version=VERSION, address=address, script=script)
    environment.filters.update(
        elo=elo_text,
        per_deal=rams_per_deal_text,
        counted=counted,
        tie=tie_text,
        ruling=ruling_text,
        text=printable,
        choice=choice_text,
        why_a_mistake=why_a_mistake,
    )
    environment.filters.update(
        percent=percent, signed=signed, anchor=anchor, left_to_right=left_to_right
    )
    return environment


def render(template: str, context: dict[str, Any]) -> str:
    return f"{REPORT_SIGNATURE}\n{render_part(template, context)}\n"


def render_part(template: str, context: dict[str, Any]) -> str:
    return _environment().get_template(template).render(context)


def save_page(page: Path, html: str) -> None:
    page.parent.mkdir(parents=True, exist_ok=True)
    save(page, html.encode(errors="backslashreplace"))
