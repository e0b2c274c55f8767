"""A change to a keyword that is itself a key, such as a claim's number, is about both values."""

from domain.keys import QUERY_TYPES, Key, KeyType
from domain.keywords.records import Record
from domain.text import canonical, is_blank


def is_key_keyword(keyword: str | None) -> bool:
    return canonical(keyword) in QUERY_TYPES


def renamed_by(record: Record) -> list[Key]:
    return keys_among(record.keyword, record.new_value, record.prior_value)


def keys_among(keyword: str | None, *values: str | None) -> list[Key]:
    """None, unless the keyword's values are keys."""
    if not is_key_keyword(keyword):
        return []
    return [Key(KeyType(canonical(keyword)), v) for v in values if v and not is_blank(v)]
