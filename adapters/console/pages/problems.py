"""The page that stands in for any other when something goes wrong."""

from werkzeug.exceptions import HTTPException

from adapters.console.request import render
from application.errors import ArgumentError, as_error


def explain(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        return render("problem", title=error.name, messages=[error.description]), error.code or 500
    is_typo = isinstance(error, ArgumentError)
    title = "That cannot be looked up" if is_typo else "The journal cannot be read"
    return render(
        "problem", title=title, messages=as_error(error).messages
    ), 400 if is_typo else 500
