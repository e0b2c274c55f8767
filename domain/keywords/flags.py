"""Three keywords reach OnBase as Y or N; all others pass unchanged (BR-OBKS-009)."""

from collections.abc import Callable

from domain.text import canonical

_IS_YES: dict[str, Callable[[str], bool]] = {
    "CLAIM EXPOSURE FLAG": lambda value: value != "0",
    "CLAIM SECURED FLAG": lambda value: value in ("R", "T"),
    "POLICY SECURED FLAG": lambda value: value != "",
}


def is_flag(keyword: str) -> bool:
    return canonical(keyword) in _IS_YES


def resolve(keyword: str, value: str | None) -> str | None:
    is_yes = _IS_YES.get(canonical(keyword))
    if is_yes is None:
        return value
    return "Y" if is_yes(canonical(value)) else "N"
