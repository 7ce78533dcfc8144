"""Fills the templates. Whatever they are given is shown as text."""

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2

from avinas_cli._build import VERSION
from avinas_cli.display.competition import ruling_text, tie_text
from avinas_cli.display.standings import elo_text, rams_per_deal_text
from avinas_cli.display.tables import counted
from avinas_cli.errors import printable
from avinas_cli.results.atomic_files import save
from avinas_cli.results.folder import REPORT_SIGNATURE


def _address(**keys: str) -> str:
    return "#" + urlencode({key: printable(value) for key, value in keys.items()})


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(version=VERSION, address=_address)
    environment.filters.update(
        elo=elo_text,
        per_deal=rams_per_deal_text,
        counted=counted,
        tie=tie_text,
        ruling=ruling_text,
        text=printable,
    )
    environment.filters["percent"] = lambda share, digits=0: f"{share:.{digits}%}"
    return environment


def render(template: str, context: dict[str, Any]) -> str:
    return f"{REPORT_SIGNATURE}\n{_environment().get_template(template).render(context)}\n"


def save_page(page: Path, html: str) -> None:
    page.parent.mkdir(parents=True, exist_ok=True)
    save(page, html.encode(errors="backslashreplace"))
