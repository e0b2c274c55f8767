"""This module holds the documents of the sandbox's OnBase, whose keywords the calls change."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from adapters.sandbox.backlog import KEY_FIELDS, Item, id_of, updates_of, value_of

_MOST_DOCUMENTS = 1000  # for one key, however large a count the backlog claims
_FIRST_HANDLE = 1001
_FLAGS = ("CLAIM EXPOSURE FLAG", "CLAIM SECURED FLAG", "POLICY SECURED FLAG")


@dataclass
class Document:
    """This is one document, with its keywords."""

    handle: int
    query: str  # the custom query that finds it
    keywords: dict[str, str]  # the newest value of each
    beside: dict[str, list[str]] = field(default_factory=dict)  # older values that it still has
    lacks: frozenset[str] = frozenset()  # keywords that its document type does not have

    @property
    def type_name(self) -> str:
        return " without ".join(["Letter", *sorted(self.lacks)])

    def values(self, keyword: str) -> list[str]:
        newest = [self.keywords[keyword]] if keyword in self.keywords else []
        return self.beside.get(keyword, []) + newest


class SandboxDocuments:
    """This holds all the documents, and applies keyword calls to them.

    It starts with the documents that the backlog lists. If a record counts more documents for a key
    than that, the rest are made up. A made-up document has the prior value of the first record that
    reaches it.
    """

    def __init__(self, records: list[Item], listed: Iterable[Item] = ()) -> None:
        self.all: list[Document] = []
        self.queries: dict[str, str] = {}
        self.keyword_types = dict.fromkeys([*KEY_FIELDS.values(), *_FLAGS])
        self.types: dict[str, frozenset[str]] = {}  # by name, the keywords that each lacks
        self.adds_beside = False  # an ADD keeps the keyword's old values
        self.delay_s = 0.0  # how long the workflow takes to apply a call
        self._waiting: deque[tuple[float, tuple[str, str, str, str, str | None]]] = deque()
        self._lock = threading.Lock()
        self._by_key: defaultdict[tuple[str, str], list[Document]] = defaultdict(list)
        for item in listed:
            self.add(item)
        listed_count = len(self.all)
        seen = set()
        for record in sorted(records, key=lambda record: id_of(record) or 0):
            group = _normalised(value_of(record, "DocTypeGroup"))
            if not group:
                continue
            query = self._query_of(group)
            keyword = _normalised(value_of(record, "OnBaseKeyword"))
            self.keyword_types |= {keyword: None} if keyword else {}
            for update in updates_of(record):
                for document in self._ensure_documents(query, update):
                    is_added = document.handle >= _FIRST_HANDLE + listed_count
                    if keyword and is_added and (document.handle, keyword) not in seen:
                        seen.add((document.handle, keyword))
                        prior = _as_stored(keyword, _normalised(value_of(record, "PriorValue")))
                        document.keywords |= {keyword: prior} if prior else {}

    def add(self, item: Item) -> None:
        """Takes an entry of the backlog's "documents". A keyword may have a list of values."""
        document = self._create(
            self._query_of(_normalised(value_of(item, "DocTypeGroup"))),
            lacks=frozenset(map(_normalised, value_of(item, "Lacks") or ())),
        )
        self.keyword_types |= dict.fromkeys(sorted(document.lacks))
        for keyword, given in value_of(item, "Keywords").items():
            self.keyword_types.setdefault(_normalised(keyword))
            values = map(_normalised, given if isinstance(given, list) else [given])
            self._set(document, _normalised(keyword), [value for value in values if value])

    def find(self, query: str, key_type: str, key: str) -> list[Document]:
        self.catch_up()
        return self._find(query, key_type, key)

    def update(self, query: str, key_type: str, key: str, keyword: str, value: str | None) -> None:
        """Queues a call. The value replaces the old ones, or joins them. None deletes them."""
        self.keyword_types.setdefault(_normalised(keyword))
        call = (query, key_type, key, _normalised(keyword), value)
        self._waiting.append((time.monotonic() + self.delay_s, call))
        self.catch_up()

    def catch_up(self, ahead_s: float = 0) -> None:
        """Applies the calls whose time has come, in their order."""
        with self._lock:
            while self._waiting and self._waiting[0][0] <= time.monotonic() + ahead_s:
                self._apply(*self._waiting.popleft()[1])

    def _find(self, query: str, key_type: str, key: str) -> list[Document]:
        return [d for d in self._by_key.get((key_type, _normalised(key)), ()) if d.query == query]

    def _apply(self, query: str, key_type: str, key: str, name: str, value: str | None) -> None:
        for document in self._find(query, key_type, key):
            old = document.values(name) if self.adds_beside else []
            kept = [each for each in old if _normalised(each) != _normalised(value)]
            self._set(document, name, [] if value is None else [*kept, value])

    def _set(self, document: Document, name: str, values: list[str]) -> None:
        if name in document.lacks:
            return
        if name in KEY_FIELDS.values():  # the document is now found by other keys
            for gone in document.values(name):
                self._by_key[name, _normalised(gone)].remove(document)
            for key in values:
                self._by_key[name, _normalised(key)].append(document)
        document.keywords.pop(name, None)
        document.beside.pop(name, None)
        if values:
            *document.beside[name], document.keywords[name] = values

    def _query_of(self, group: str) -> str:
        return self.queries.setdefault(group, f"{group.title()} Query")

    def _create(self, query: str, lacks: frozenset[str] = frozenset()) -> Document:
        document = Document(_FIRST_HANDLE + len(self.all), query, {}, lacks=lacks)
        self.all.append(document)
        self.types[document.type_name] = lacks
        return document

    def _ensure_documents(self, query: str, update: Item) -> list[Document]:
        """Returns an update's documents, after creating as many as its DocumentCount lacks."""
        keys = {kind: _normalised(value_of(update, field)) for field, kind in KEY_FIELDS.items()}
        keys = {kind: key for kind, key in keys.items() if key not in ("", "0")}
        count = str(value_of(update, "DocumentCount"))
        if not keys:
            return []
        found = self.find(query, *next(iter(keys.items())))
        while len(found) < min(int(count) if count.isdecimal() else 1, _MOST_DOCUMENTS):
            found.append(document := self._create(query))
            for kind, key in keys.items():
                self._set(document, kind, [key])
        return found


def _normalised(value: object) -> str:
    return "" if value is None else str(value).strip().upper()


def _as_stored(keyword: str, value: str) -> str:
    """Translates a flag's code to the Y or N that OnBase holds. Other values stay as they are."""
    is_set = {
        "CLAIM EXPOSURE FLAG": value != "0",
        "CLAIM SECURED FLAG": value in ("R", "T"),
        "POLICY SECURED FLAG": value != "",
    }
    return "NY"[is_set[keyword]] if keyword in is_set else value
