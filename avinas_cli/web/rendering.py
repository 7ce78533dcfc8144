"""Fills the templates. Whatever they are given is shown as text."""

import math
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2

from avinas_cli._build import VERSION
from avinas_cli.display.competition import ruling_text, tie_text
from avinas_cli.display.grades import choice_text, why_a_mistake
from avinas_cli.display.standings import elo_text, rams_per_deal_text
from avinas_cli.display.tables import counted
from avinas_cli.errors import printable
from avinas_cli.results.atomic_files import save
from avinas_cli.results.folder import REPORT_SIGNATURE, file_name


def address(**keys: str) -> str:
    return "#" + urlencode({key: printable(value) for key, value in keys.items()})


def percent(share: float, digits: int = 0) -> str:
    """A half goes up, as it does in the page's script."""
    return f"{math.floor(share * 10 ** (digits + 2) + 0.5) / 10**digits:.{digits}f}%"


def signed(number: float) -> str:
    return f"{number:+z.2f}"


def anchor(entrant: str) -> str:
    """Its place in a season's front page, whatever its rank."""
    return f"entrant-{file_name(entrant)}"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(version=VERSION, address=address)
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
    environment.filters.update(percent=percent, signed=signed, anchor=anchor)
    return environment


def render(template: str, context: dict[str, Any]) -> str:
    return f"{REPORT_SIGNATURE}\n{render_part(template, context)}\n"


def render_part(template: str, context: dict[str, Any]) -> str:
    return _environment().get_template(template).render(context)


def save_page(page: Path, html: str) -> None:
    page.parent.mkdir(parents=True, exist_ok=True)
    save(page, html.encode(errors="backslashreplace"))
