"""Runs a call's custom query through the Document API, with its keyword as a display column."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TypeVar
from urllib.parse import quote

from pydantic import ValidationError

from adapters.documents.replies import (
    Collection,
    DisplayColumnConfiguration,
    DocumentResult,
    Identified,
    KeywordType,
    M,
    Named,
)
from adapters.documents.session import Session
from adapters.http.reply import Reply
from application.errors import CallError
from application.ports.system import Log
from application.wording import sentence
from domain.journal.history import Delivery
from domain.keywords.instruction import Instruction
from domain.keywords.readback.reading import Reading, grouped
from domain.text import canonical

N = TypeVar("N", bound=Named)


class DocumentApi:
    def __init__(self, session: Session, max_documents: int) -> None:
        self._session = session
        self._max_documents = max_documents

    def can_run(self, custom_query: str) -> bool:
        return canonical(custom_query) in self._session.signed_in(self._list_queries)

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

        key = {"typeId": self._keyword_types[call.key.type].id, "value": call.key.value}
        question = {
            "queryType": [{"type": "CustomQuery", "ids": [query.id]}],
            "queryKeywordCollection": [key | {"operator": "Equal"}],
            "userDisplayColumns": [{"displayColumnType": "Keyword", "keywordTypeId": keyword.id}],
            "maxResults": self._max_documents + 1,  # the list is cut off without a word
        }
        what = f"the query for {call.key}"
        reply = self._session.request("POST", "documents/queries", what, question)
        if reply.status == 400:
            refusal = f"OnBase refused the query: {self._session.detail_of(reply)}"
            return Reading(kind, refusal=refusal)
        path = f"documents/queries/{quote(_parsed(reply, Identified, what).id, safe='')}"

        documents = self._of_query(f"{path}/results", Collection[DocumentResult], what).items
        if len(documents) > self._max_documents:
            return Reading(kind, is_cut_off=True)
        columns = self._of_query(f"{path}/columns", Collection[DisplayColumnConfiguration], what)
        ours = {column.index for column in columns.items if column.keyword_type_id == keyword.id}
        values = _values_in(ours, documents)
        if values is None:
            return Reading(kind, refusal="OnBase left that keyword out of the results")
        return Reading(kind, grouped(values))

    @cached_property
    def _queries(self) -> dict[str, Named]:
        return self._list_queries()

    def _list_queries(self) -> dict[str, Named]:
        return self._by_name("custom-queries", Collection[Named], "the list of custom queries")

    @cached_property
    def _keyword_types(self) -> dict[str, KeywordType]:
        return self._by_name("keyword-types", Collection[KeywordType], "the list of keyword types")

    def _by_name(self, path: str, model: type[Collection[N]], what: str) -> dict[str, N]:
        """A system name beats another item's translated one."""
        what = f"the request for {what}"
        items = _parsed(self._session.request("GET", path, what), model, what).items
        translated = {canonical(item.name): item for item in items}
        return translated | {canonical(item.system_name): item for item in items}

    def _of_query(self, path: str, model: type[M], what: str) -> M:
        reply = self._session.request("GET", path, what)
        if reply.status == 404:  # its session has ended, or is on another server of the farm
            message = f"{reply.remote.name} forgot {what} before its results were fetched"
            raise CallError(message, Delivery.REFUSED, transient=True)
        return _parsed(reply, model, what)


@contextmanager
def open_documents(session: Session, max_documents: int, log: Log) -> Iterator[DocumentApi]:
    try:
        yield DocumentApi(session, max_documents)
    finally:
        try:
            session.end()
        except CallError as error:
            log.warning(f"{sentence(str(error))} OnBase frees the licence after five idle minutes.")


def _values_in(
    columns: set[int], documents: Sequence[DocumentResult]
) -> dict[str, list[str]] | None:
    """None unless each has the column. A document with several values may come in several rows."""
    values: defaultdict[str, list[str]] = defaultdict(list)
    for document in documents:
        cells = [cell for cell in document.display_columns or () if cell.index in columns]
        if not cells:
            return None
        values[document.id] += [value for cell in cells for value in cell.values or () if value]
    return values


def _parsed(reply: Reply, model: type[M], what: str) -> M:
    reply.require_success(what)
    try:
        return model.model_validate_json(reply.body)
    except ValidationError:
        raise reply.unexpected(what, "the JSON that Hyland describes") from None
