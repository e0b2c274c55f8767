"""The documents in the sandbox's OnBase, whose keywords the calls really change."""

from collections import defaultdict
from dataclasses import dataclass

from adapters.sandbox.backlog import KEY_FIELDS, Item, id_of, updates_of, value_of

_MOST_DOCUMENTS = 1000  # for one key, however large a count the backlog claims


@dataclass
class Document:
    handle: int
    query: str  # the custom query that finds it
    keywords: dict[str, str]


class Documents:
    """Starts with the documents that the backlog counts, bearing its prior values."""

    def __init__(self, records: list[Item]) -> None:
        self.all: list[Document] = []
        self.queries: dict[str, str] = {}
        self._by_key: defaultdict[tuple[str, str], list[Document]] = defaultdict(list)
        seen = set()
        for record in sorted(records, key=lambda record: id_of(record) or 0):
            group = _name(value_of(record, "DocTypeGroup"))
            if not group:
                continue
            query = self.queries.setdefault(group, f"{group.title()} Query")
            keyword = _name(value_of(record, "OnBaseKeyword"))
            for update in updates_of(record):
                for document in self._stock(query, update):
                    if keyword and (document.handle, keyword) not in seen:
                        seen.add((document.handle, keyword))
                        prior = _as_stored(keyword, _name(value_of(record, "PriorValue")))
                        document.keywords |= {keyword: prior} if prior else {}

    def find(self, query: str, key_type: str, key: str) -> list[Document]:
        return [d for d in self._by_key.get((key_type, _name(key)), ()) if d.query == query]

    def update(self, query: str, key_type: str, key: str, keyword: str, value: str | None) -> None:
        """A value replaces the keyword's; none removes the keyword."""
        name = _name(keyword)
        for document in self.find(query, key_type, key):
            old = document.keywords.pop(name, None)
            if value is not None:
                document.keywords[name] = value
            if name in KEY_FIELDS.values():  # the document is now found by another key
                if old is not None:
                    self._by_key[name, _name(old)].remove(document)
                if value is not None:
                    self._by_key[name, _name(value)].append(document)

    def _stock(self, query: str, update: Item) -> list[Document]:
        keys = {kind: _name(value_of(update, field)) for field, kind in KEY_FIELDS.items()}
        keys = {kind: key for kind, key in keys.items() if key not in ("", "0")}
        count = str(value_of(update, "DocumentCount"))
        if not keys:
            return []
        found = self.find(query, *next(iter(keys.items())))
        while len(found) < min(int(count) if count.isdecimal() else 1, _MOST_DOCUMENTS):
            document = Document(1001 + len(self.all), query, dict(keys))
            self.all.append(document)
            found.append(document)
            for key in keys.items():
                self._by_key[key].append(document)
        return found


def _name(value: object) -> str:
    return "" if value is None else str(value).strip().upper()


def _as_stored(keyword: str, value: str) -> str:
    is_set = {
        "CLAIM EXPOSURE FLAG": value != "0",
        "CLAIM SECURED FLAG": value in ("R", "T"),
        "POLICY SECURED FLAG": value != "",
    }
    return "NY"[is_set[keyword]] if keyword in is_set else value
