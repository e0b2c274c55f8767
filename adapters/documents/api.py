"""This module reads documents through OnBase's Document API.

A reading takes three requests: one submits the custom query, and two fetch its results and the
meaning of their columns. The columns asked for are the keyword, each type of key, and the document
type. What describes the site, such as its keyword types, is fetched once, when it is first needed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Generic, TypeVar
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from adapters.documents.session import DocumentApiSession
from adapters.http.reply import Reply
from application.errors import CallError
from application.ports.system import Log
from application.wording import sentence
from domain.journal.history import Delivery
from domain.keys import QUERY_TYPES, Key, KeyType
from domain.keywords.instruction import Instruction
from domain.keywords.readback.reading import DataType, KeywordType, Reading, Seen, grouped
from domain.text import canonical, is_blank

_DATA_TYPES = {
    "Numeric9": DataType.NUMBER,
    "Numeric20": DataType.NUMBER,
    "Currency": DataType.NUMBER,
    "SpecificCurrency": DataType.NUMBER,
    "FloatingPoint": DataType.NUMBER,
    "Date": DataType.DATE,
    "DateTime": DataType.DATE_TIME,
}

N = TypeVar("N", bound="NamedItem")

# One document's values, by the id of each column's keyword type.
Cells = dict[str | None, set[str]]
_DOCUMENT_TYPE = None  # the only column asked for that is not a keyword


# The parts of the replies that are needed, under Hyland's names


class HylandModel(BaseModel):
    """This is the base of the replies' models. Hyland spells their fields in camel case."""

    model_config = ConfigDict(
        alias_generator=to_camel, coerce_numbers_to_str=True, hide_input_in_errors=True
    )


M = TypeVar("M", bound=HylandModel)


class Collection(HylandModel, Generic[M]):
    """The API wraps every list in an object like this."""

    items: list[M]


class Identified(HylandModel):
    """This is any item of which only the id is needed."""

    id: str


class NamedItem(Identified):
    """This is a custom query, a keyword type or a document type."""

    name: str | None = None  # in the account's language
    system_name: str | None = None


class AlphanumericSettings(HylandModel):
    """These settings of a text keyword say where OnBase cuts a value off."""

    maximum_length: int | None = None


class MaskSettings(HylandModel):
    """These settings of a keyword list the punctuation that OnBase adds, as in 555-0100."""

    static_characters: str | None = None


class KeywordTypeDescription(NamedItem):
    """This is a keyword type as the API describes it."""

    data_type: str
    is_security_masked: bool | None = None
    alphanumeric_settings: AlphanumericSettings | None = None
    mask_settings: MaskSettings | None = None

    def for_reading(self) -> KeywordType:
        data_type = _DATA_TYPES.get(self.data_type, DataType.TEXT)
        text = self.alphanumeric_settings if data_type is DataType.TEXT else None
        return KeywordType(
            data_type,
            is_masked=bool(self.is_security_masked),
            max_length=(text and text.maximum_length) or None,
            punctuation=(self.mask_settings and self.mask_settings.static_characters) or "",
        )


class KeywordTypeGroup(HylandModel):
    """This lists some of the keyword types that one document type has."""

    keyword_types: list[Identified]


class DisplayColumnConfiguration(HylandModel):
    """This says what one column of a query's results holds."""

    index: int
    type: str | None = None
    keyword_type_id: str | None = None


class DisplayColumn(HylandModel):
    """This holds one document's values in one column."""

    index: int  # a string here, and a number in the configuration
    values: list[str | None] | None = None


class DocumentResult(Identified):
    """This is one row of a query's results."""

    display_columns: list[DisplayColumn] | None = None


# Reading documents


class DocumentApi:
    """This is the `Documents` port, over one session."""

    def __init__(self, session: DocumentApiSession, max_documents: int) -> None:
        self._session = session
        self._max_documents = max_documents
        self._keywords_by_document_type: dict[str, set[str]] = {}

    def can_run(self, custom_query: str) -> bool:
        return canonical(custom_query) in self._session.signed_in(self._list_queries)

    def keyword_type(self, name: str) -> KeywordType | None:
        described = self._session.signed_in(lambda: self._keyword_types).get(canonical(name))
        return described.for_reading() if described else None

    def read(self, call: Instruction) -> Reading:
        return self._session.signed_in(lambda: self._read(call))

    def _read(self, call: Instruction) -> Reading:
        query = self._queries.get(canonical(call.custom_query))
        if query is None:
            return Reading(refusal=f'the account cannot run custom query "{call.custom_query}"')
        for name in (call.key.type, call.keyword):
            if canonical(name) not in self._keyword_types:
                return Reading(refusal=f'OnBase has no keyword type "{name}"')
        keyword = self._keyword_types[canonical(call.keyword)]
        kind = keyword.for_reading()
        if kind.is_masked:
            return Reading(kind)

        what = f"the query for {call.key}"
        body = self._query_body(query.id, call.key, keyword.id)
        reply = self._session.request("POST", "documents/queries", what, body)
        if reply.status == 400:
            why = self._session.detail_of(reply) or "status 400"
            return Reading(kind, refusal=f"OnBase refused the query: {why}")
        path = f"documents/queries/{quote(self._parsed(reply, Identified, what).id, safe='')}"
        rows = self._fetch_query_part(f"{path}/results", Collection[DocumentResult], what).items
        columns = self._fetch_query_part(
            f"{path}/columns", Collection[DisplayColumnConfiguration], what
        )

        documents = _cells_by_document(rows, columns.items)
        has_column = any(column.keyword_type_id == keyword.id for column in columns.items)
        if not has_column or any(keyword.id not in cells for cells in documents.values()):
            return Reading(kind, refusal="OnBase left that keyword out of the results")
        seen = (self._seen(id_, cells, call, keyword.id) for id_, cells in documents.items())
        return Reading(kind, grouped(seen), is_cut_off=len(rows) > self._max_documents)

    def _query_body(self, query_id: str, key: Key, keyword_id: str) -> dict[str, object]:
        condition = {"typeId": self._keyword_types[key.type].id, "value": key.value}
        keyword_ids = dict.fromkeys([keyword_id, *self._key_columns.values()])
        return {
            "queryType": [{"type": "CustomQuery", "ids": [query_id]}],
            "queryKeywordCollection": [condition | {"operator": "Equal"}],
            "userDisplayColumns": [
                *({"displayColumnType": "Keyword", "keywordTypeId": id_} for id_ in keyword_ids),
                {"displayColumnType": "DocumentTypeName"},
            ],
            # OnBase cuts the list off without saying so. One extra row shows that it has.
            "maxResults": self._max_documents + 1,
        }

    def _seen(self, document: str, cells: Cells, call: Instruction, keyword_id: str) -> Seen:
        values = tuple(sorted(cells[keyword_id]))
        keys = tuple(
            Key(key_type, value)
            for key_type, column in self._key_columns.items()
            for value in sorted(cells.get(column, ()))
        )
        is_missing = call.value is not None and not values
        lacks_keyword = is_missing and self._type_lacks(cells.get(_DOCUMENT_TYPE, ()), keyword_id)
        return Seen(values, (document,), keys, lacks_keyword)

    def _type_lacks(self, type_names: Iterable[str], keyword_id: str) -> bool:
        """Whether the document's type does not have this keyword at all.

        A type that cannot be identified is assumed to have it, so that a lost call is not excused.
        """
        ids = [id_ for name in type_names for id_ in self._document_types.get(canonical(name), ())]
        return bool(ids) and all(keyword_id not in self._keywords_of(id_) for id_ in ids)

    # The site's custom queries, keyword types and document types

    @cached_property
    def _queries(self) -> dict[str, NamedItem]:
        return self._list_queries()

    def _list_queries(self) -> dict[str, NamedItem]:
        return _by_name(self._list("custom-queries", Collection[NamedItem], "custom queries"))

    @cached_property
    def _keyword_types(self) -> dict[str, KeywordTypeDescription]:
        model = Collection[KeywordTypeDescription]
        return _by_name(self._list("keyword-types", model, "keyword types"))

    @cached_property
    def _key_columns(self) -> dict[KeyType, str]:
        """Maps each type of key to its keyword type's id, unless the site lacks or masks it."""
        return {
            key_type: described.id
            for key_type in sorted(QUERY_TYPES)
            if (described := self._keyword_types.get(key_type)) and not described.is_security_masked
        }

    @cached_property
    def _document_types(self) -> dict[str, set[str]]:
        """Maps each name to its types' ids. Results may give the translated or the system name."""
        ids = defaultdict(set)
        for item in self._list("document-types", Collection[NamedItem], "document types"):
            for name in (item.name, item.system_name):
                ids[canonical(name)].add(item.id)
        return ids

    def _keywords_of(self, document_type: str) -> set[str]:
        if document_type not in self._keywords_by_document_type:
            path = f"document-types/{quote(document_type, safe='')}/keyword-type-groups"
            groups = self._list(path, Collection[KeywordTypeGroup], "a document type's keywords")
            ids = {keyword.id for group in groups for keyword in group.keyword_types}
            self._keywords_by_document_type[document_type] = ids
        return self._keywords_by_document_type[document_type]

    # Requests

    def _list(self, path: str, model: type[Collection[M]], noun: str) -> list[M]:
        what = f"the request for the list of {noun}"
        return self._parsed(self._session.request("GET", path, what), model, what).items

    def _fetch_query_part(self, path: str, model: type[M], what: str) -> M:
        reply = self._session.request("GET", path, what)
        if reply.status == 404:  # its session has ended, or is on another server of the farm
            message = f"{reply.remote.name} forgot {what} before its results were fetched"
            raise CallError(message, Delivery.REFUSED, transient=True)
        return self._parsed(reply, model, what)

    def _parsed(self, reply: Reply, model: type[M], what: str) -> M:
        self._session.require_success(reply, what)
        try:
            return model.model_validate_json(reply.text)
        except ValueError:
            raise reply.unexpected(what, "the JSON that Hyland describes") from None


@contextmanager
def open_documents(
    session: DocumentApiSession, max_documents: int, log: Log
) -> Iterator[DocumentApi]:
    try:
        yield DocumentApi(session, max_documents)
    finally:
        try:
            session.end()
        except CallError as error:
            log.warning(f"{sentence(str(error))} OnBase frees the licence after five idle minutes.")


def _by_name(items: Sequence[N]) -> dict[str, N]:
    """Indexes items by both their names. If two clash, the system name wins over a translation."""
    translated = {canonical(item.name): item for item in items}
    return translated | {canonical(item.system_name): item for item in items}


def _cells_by_document(
    rows: Sequence[DocumentResult], columns: Sequence[DisplayColumnConfiguration]
) -> dict[str, Cells]:
    """A document with several values may come in several rows. Blank values are left out."""
    keyword_at = {
        column.index: column.keyword_type_id if column.type != "Attribute" else _DOCUMENT_TYPE
        for column in columns
    }
    documents: dict[str, Cells] = {}
    for row in rows:
        cells = documents.setdefault(row.id, {})
        for cell in row.display_columns or ():
            if cell.index in keyword_at:
                values = (value for value in cell.values or () if value and not is_blank(value))
                cells.setdefault(keyword_at[cell.index], set()).update(values)
    return documents
