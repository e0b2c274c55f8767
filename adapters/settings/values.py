"""The kinds of value that settings hold, as types for pydantic.

Booleans and integers are parsed as the legacy .NET jobs parsed them (INF-010). A validator's error
completes a sentence that begins with the setting's name.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import httpx
from pydantic import AfterValidator, BeforeValidator, PlainValidator, ValidationInfo

from domain.text import INT32, canonical, is_blank, parse_int32, trim


def _boolean(value: Any) -> bool:
    text = trim(str(value)).lower()
    if text not in ("true", "false"):
        raise ValueError(f'must be true or false, not "{value}"')
    return text == "true"


def _integer(value: Any) -> int:
    number = parse_int32(str(value))
    if number is None:
        raise ValueError(f'must be a whole number up to {INT32[-1]}, not "{value}"')
    return number


def visible_text(value: str) -> str:
    if is_blank(value):
        raise ValueError("must not be blank")
    # Pasted from a document, a no-break space would name another query, and look the same.
    if hidden := [character for character in value if not character.isprintable()]:
        raise ValueError(f"holds U+{ord(hidden[0]):04X}, an invisible character. Type it again")
    return value


def _custom_queries(value: Any) -> dict[str, str]:
    """Takes a table, or the legacy text `GROUP|query~GROUP|query`."""
    if isinstance(value, str):
        pairs = [pair.split("|") for pair in value.split("~") if not is_blank(pair)]
    elif isinstance(value, dict):
        pairs = [list(pair) for pair in value.items()]
    else:
        pairs = []
    if not pairs:
        raise ValueError('must map at least one group, as in "CLAIMS|Claims Query"')

    queries: dict[str, str] = {}
    for pair in pairs:
        if len(pair) != 2 or not all(isinstance(part, str) and trim(part) for part in pair):
            raise ValueError(f'has "{"|".join(map(str, pair))}" where GROUP|query should be')
        group, query = canonical(pair[0]), visible_text(trim(pair[1]))
        if queries.setdefault(group, query) != query:
            raise ValueError(f"maps {group} to two different queries")
    return queries


def _keyword_names(value: Any) -> frozenset[str]:
    """Takes a list, or names with commas between them, as an environment variable gives them."""
    is_text = isinstance(value, str)
    names = [name for name in value.split(",") if not is_blank(name)] if is_text else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError('must be a list of keywords, as in ["CLAIM SECURED FLAG"]')
    if is_text and value.lstrip().startswith("["):
        raise ValueError("must be a list, or in a variable the bare names with commas between")
    return frozenset(canonical(visible_text(name)) for name in names)


def _codes(value: Any) -> tuple[str, ...]:
    """A flag's codes: a list; or, as a variable or `--set` must give them, with commas between."""
    is_text = isinstance(value, str) and not value.lstrip().startswith("[")
    codes = value.split(",") if is_text else value
    if not isinstance(codes, list) or not all(type(code) in (str, int) for code in codes):
        raise ValueError('must be a list of codes, as in ["R", "T"]; or in --set, as in R,T')
    return tuple(
        dict.fromkeys(code and visible_text(code) for code in map(canonical, map(str, codes)))
    )


def _url(value: str) -> str:
    """Errors never quote the value, which may hold a secret."""
    try:
        url = httpx.URL(value.strip())
    except httpx.InvalidURL:
        raise ValueError("is not a valid URL") from None
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise ValueError("must be an http:// or https:// URL")
    if url.userinfo:
        raise ValueError("must not hold a username or password; use the section's auth table")
    return value.strip()


def _proxy_url(value: str) -> str:
    with suppress(ValueError):
        if httpx.URL(url := _url(value)).scheme == "http":
            return url
    raise ValueError('must be like "http://proxy.example:8080", with no username or password')


def _path(value: Any, info: ValidationInfo) -> Path:
    if not isinstance(value, str) or is_blank(value):
        raise ValueError("must be a file's path")
    if any(character < " " for character in value):
        raise ValueError("holds a control character; put a Windows path in 'single quotes'")
    path, folder = Path(value).expanduser(), (info.context or {}).get("folder")
    if not path.is_absolute() and folder is None:
        raise ValueError("must be an absolute path when there is no settings file")
    return Path(folder or "", path)


def _only_path(value: Any, info: ValidationInfo) -> Path:
    """A file of which there must be one, such as the journal, however the settings are reached.

    If the settings file is a symbolic link, a relative path may start from the link's folder or
    from its target's. The folder that has the file is used, and otherwise the target's.
    """
    beside_link = _path(value, info)
    beside_target = Path((info.context or {}).get("real_folder") or "", Path(value).expanduser())
    if os.path.realpath(beside_link) == os.path.realpath(beside_target):
        return beside_link
    if os.path.lexists(beside_link) and os.path.lexists(beside_target):
        raise ValueError(
            f"may mean {beside_link} or {beside_target}, since the settings file is a link and "
            "both exist. Give the full path of the right one"
        )
    # A journal that was lost has left its trace, and must not be started anew in the other folder.
    signs = (beside_link, beside_link.with_name(f".{beside_link.name}.trace"))
    is_beside_link = any(map(os.path.lexists, signs)) and not os.path.lexists(beside_target)
    return beside_link if is_beside_link else beside_target


def _path_or_url(value: Any, info: ValidationInfo) -> Path | str:
    return _url(value) if isinstance(value, str) and "://" in value else _path(value, info)


def is_database_url(text: str) -> bool:
    """Raises ValueError for a mistyped URL, which would otherwise become a file of that name."""
    if text.startswith(("postgresql://", "postgres://")):
        return True
    if re.search(r"^\s*[\w+]{2,}:|\b(host|dbname|password|server)\s*=", text, re.IGNORECASE):
        raise ValueError("must be a file's path or a postgresql:// URL")
    return False


def _journal(value: Any, info: ValidationInfo) -> Path | str:
    return value if isinstance(value, str) and is_database_url(value) else _only_path(value, info)


Boolean = Annotated[bool, BeforeValidator(_boolean)]
Integer = Annotated[int, BeforeValidator(_integer)]
Text = Annotated[str, AfterValidator(visible_text)]
Url = Annotated[str, AfterValidator(_url)]
ProxyUrl = Annotated[str, AfterValidator(_proxy_url)]
CustomQueries = Annotated[dict[str, str], BeforeValidator(_custom_queries)]
KeywordNames = Annotated[frozenset[str], BeforeValidator(_keyword_names)]
Codes = Annotated[tuple[str, ...], BeforeValidator(_codes)]
FilePath = Annotated[Path, PlainValidator(_path)]
OnlyFilePath = Annotated[Path, PlainValidator(_only_path)]
PathOrUrl = Annotated[Path | str, PlainValidator(_path_or_url)]
JournalLocation = Annotated[Path | str, PlainValidator(_journal)]
