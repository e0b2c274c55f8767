"""One JSON object from ASP.NET, read field by field."""

import json
import re
from collections.abc import Mapping
from typing import Any

from domain.keys import Keys

_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)(?:\.0+)?")
_MOST_ID_DIGITS = 18
MISSING: Any = object()


class Number(str):
    """A JSON number with a fraction, kept as written: a float would lose digits."""

    __slots__ = ()


def parse_json(body: bytes) -> Any:
    """Raises ValueError."""
    try:
        return json.loads(body, parse_float=Number, parse_constant=float)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


class Fields:
    """Names match in any letter case. What cannot be read is None, with a line in `problems`."""

    def __init__(self, item: dict[str, Any], names: Mapping[str, str], problems: list[str]) -> None:
        self.problems = problems
        self.names = names
        self._values = {name.lower(): value for name, value in item.items()}
        if len(self._values) < len(item):
            known = {name.lower() for name in names.values()}
            for name, value in item.items():
                if name.lower() in known and self._values[name.lower()] != value:
                    problems.append(f"{name} is given twice, with different values")

    def raw(self, name: str) -> Any:
        return self._values.get(self.names[name].lower(), MISSING)

    def text(self, name: str) -> str | None:
        value = self.raw(name)
        if value is None or value is MISSING:
            return None
        if isinstance(value, str) or type(value) is int:
            return str(value)
        self.problems.append(f"{self.names[name]} is neither text nor a number")
        return None

    def key(self, name: str) -> str | None:
        """A key that is the number 0 is absent. A decimal column's 7001.0 is the key 7001."""
        text = self.text(name)
        if text is None or type(self.raw(name)) is str:
            return text
        whole = _WHOLE_NUMBER.fullmatch(text)
        key = whole[1] if whole else text
        return None if key == "0" else key

    def integer(self, name: str) -> int | None:
        whole = _WHOLE_NUMBER.fullmatch(str(self.raw(name)).strip())
        return int(whole[1]) if whole and len(whole[1]) <= _MOST_ID_DIGITS else None

    def keys(self, *, with_person: bool = True) -> Keys:
        return Keys(
            claim=self.key("ClaimNumber"),
            person=self.key("PersonId") if with_person else None,
            policy=self.key("PolicyNumber"),
            agency=self.key("AgencyNumber"),
            group=self.key("GroupAcronym"),
        )
