"""Renders templates. Every value is escaped, so users' and models' text stays text."""

from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.ui import charts, palette

_CLOSE_CALL = 0.2


def is_close_call(probabilities: Mapping[str, float]) -> bool:
    first, second, *_ = sorted([*probabilities.values(), 0, 0], reverse=True)
    return first - second < _CLOSE_CALL


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(charts=charts, palette=palette, is_close_call=is_close_call)
_templates.filters["percent"] = "{:.0%}".format
_templates.filters["thousands"] = "{:,}".format


def render(template: str, **values: object) -> str:
    return _templates.get_template(template).render(**values)
