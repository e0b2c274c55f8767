"""What a request asks, and the page that answers it."""

from collections.abc import Iterator
from dataclasses import fields
from functools import cache
from typing import Any

from flask import request, stream_with_context, url_for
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


def typed_filters() -> dict[str, str]:
    """As they stand in the form, right or wrong."""
    texts = {field.name: request.args.get(field.name, "").strip() for field in fields(Filters)}
    return {name: text for name, text in texts.items() if text}


def asked_filters() -> Filters:
    texts = {name: text for name, text in typed_filters().items() if name != "record"}
    return Filters(record=number_argument("record"), **texts)


def render(name: str, /, **values: Any) -> str:
    return _templates().get_template(f"{name}.html").render({"section": request.endpoint} | values)


def render_gradually(name: str, /, **values: Any) -> Iterator[str]:
    """For a page that waits for something while the browser shows what it has so far."""
    return stream_with_context(_templates().get_template(f"{name}.html").generate(values))


@cache
def _templates() -> Environment:
    return templates(url_for, has_journal=True)
