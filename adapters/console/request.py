"""What a request asks, and the page that answers it."""

from functools import cache
from typing import Any

from flask import request, url_for
from jinja2 import Environment

from adapters.console.rendering import templates
from application.audit.filters import Filters
from application.errors import ArgumentError


def number_argument(name: str) -> int | None:
    text = request.args.get(name, "").strip()
    if not text:
        return None
    if not (text.isdecimal() and len(text) <= 18):
        raise ArgumentError(f'{name} must be a whole number, not "{text}".')
    return int(text)


def asked_filters() -> Filters:
    names = ("batch", "key", "run", "since", "until")
    texts = {name: request.args.get(name, "").strip() or None for name in names}
    return Filters(record=number_argument("record"), **texts)


def render(name: str, /, **values: Any) -> str:
    return _templates().get_template(f"{name}.html").render(section=request.endpoint, **values)


@cache
def _templates() -> Environment:
    return templates(url_for, has_journal=True)
