"""OnBase's Document API, over the documents that its keyword service changes."""

import json
import secrets
import threading
import time
from dataclasses import dataclass, field
from http import HTTPStatus
from http.cookies import SimpleCookie

from adapters.sandbox import keyword_types
from adapters.sandbox.backlog import Item
from adapters.sandbox.documents import Document, SandboxDocuments
from adapters.sandbox.identity import TOKEN_PATH, IdentityProvider
from adapters.sandbox.server import ReceivedRequest, Response, json_response

API_PATH = "/ApiServer/onbase/core"
COOKIE = "Cookie.Session.OnBase.Hyland"
_IDLE_S = 300
_KEPT_QUERIES = 100  # in one session


@dataclass
class _Session:
    used: float
    queries: dict[str, dict[str, list[Item]]] = field(default_factory=dict)


class SandboxDocumentApi:
    def __init__(self, documents: SandboxDocuments) -> None:
        self.identity = IdentityProvider()
        self.hidden: set[str] = set()  # keys whose documents the account may not see
        self.refused: set[str] = set()  # keys for which a query is answered with 400
        self.most_results: int | None = None  # the server's own limit, which it never mentions
        self.sessions: dict[str, _Session] = {}  # each holds a licence
        self._documents = documents
        self._lock = threading.Lock()

    def __call__(self, request: ReceivedRequest) -> Response:
        with self._lock:
            if request.path == TOKEN_PATH:
                return self.identity(request)
            if not request.path.startswith(f"{API_PATH}/"):
                return Response(404)
            if not self.identity.admits(request):
                return _problem(401, "The bearer token is missing or has expired.")
            return self._in_session(request)

    def _in_session(self, request: ReceivedRequest) -> Response:
        now = time.monotonic()
        self.sessions = {name: s for name, s in self.sessions.items() if now - s.used < _IDLE_S}
        cookie = SimpleCookie(request.headers.get("Cookie", "")).get(COOKIE)
        name = cookie.value if cookie else secrets.token_hex()
        if cookie and name not in self.sessions:
            return _problem(401, "The session has ended.")
        self.sessions.setdefault(name, _Session(now)).used = now
        response = self._answer(request, name)
        if not cookie:
            response.headers["Set-Cookie"] = f"{COOKIE}={name}; path=/; httponly"
        return response

    def _answer(self, request: ReceivedRequest, session: str) -> Response:
        queries = self.sessions[session].queries
        match request.method, request.path.removeprefix(f"{API_PATH}/").split("/"):
            case "GET", ["custom-queries"]:
                return _items(
                    [
                        {"id": id_, "name": name, "systemName": name, "queryType": "DocumentType"}
                        for id_, name in self._custom_queries().items()
                    ]
                )
            case "GET", ["keyword-types"]:
                types = self._keyword_types().items()
                return _items([{"id": i, **keyword_types.description(name)} for i, name in types])
            case "GET", ["document-types"]:
                types = self._document_types().items()
                return _items([{"id": i, "name": name, "systemName": name} for i, name in types])
            case "GET", ["document-types", id_, "keyword-type-groups"] if (
                id_ in self._document_types()
            ):
                lacks = self._documents.types[self._document_types()[id_]]
                has = [{"id": i} for i, name in self._keyword_types().items() if name not in lacks]
                return _items([{"keywordTypes": has}])
            case "POST", ["documents", "queries"]:
                return self._submit(request, queries)
            case "GET", ["documents", "queries", id_, "columns" | "results" as part]:
                return _items(queries[id_][part]) if id_ in queries else _problem(404, "No query.")
            case "POST", ["session", "disconnect"]:
                del self.sessions[session]
                return Response(204)
        return _problem(404, "There is no such resource.")

    def _submit(
        self, request: ReceivedRequest, queries: dict[str, dict[str, list[Item]]]
    ) -> Response:
        if request.headers.get_content_type() != "application/json":
            return _problem(415, "The body must be JSON.")
        id_ = secrets.token_hex(8)
        try:
            queries[id_] = self._run(**json.loads(request.body))
        except (ValueError, TypeError, LookupError) as error:
            return _problem(400, f"The query is not valid: {error}.")
        if len(queries) > _KEPT_QUERIES:
            del queries[next(iter(queries))]
        location = {"Location": f"{API_PATH}/documents/queries/{id_}/results"}
        return Response(201, json.dumps({"id": id_}).encode(), headers=location)

    def _run(self, **query: object) -> dict[str, list[Item]]:
        match query:
            case {
                "queryType": [{"type": "CustomQuery", "ids": [str(query_id)]}],
                "queryKeywordCollection": [
                    {"typeId": str(key_id), "value": str(key), "operator": "Equal"}
                ],
                "userDisplayColumns": list(asked),
                "maxResults": int(most),
                **unknown,
            } if not unknown:
                types = self._keyword_types()
            case _:
                raise ValueError("only one custom query by one key is served")
        if key in self.refused:
            raise ValueError(f"the search for {key} was cancelled")

        columns = [_column(index, each, types) for index, each in enumerate(asked)]
        found = self._documents.find(self._custom_queries()[query_id], types[key_id], key)
        visible = [] if key in self.hidden else found[: self.most_results][:most]
        results: list[Item] = [
            {"id": str(document.handle), "displayColumns": [_cell(document, c) for c in columns]}
            for document in visible
        ]
        return {"columns": columns, "results": results}

    def _document_types(self) -> dict[str, str]:
        return {str(n): name for n, name in enumerate(self._documents.types, 301)}

    def _custom_queries(self) -> dict[str, str]:
        return {str(n): name for n, name in enumerate(self._documents.queries.values(), 101)}

    def _keyword_types(self) -> dict[str, str]:
        return {str(n): name for n, name in enumerate(list(self._documents.keyword_types), 201)}


def _column(index: int, asked: object, keyword_names: dict[str, str]) -> Item:
    match asked:
        case {"displayColumnType": "Keyword", "keywordTypeId": str(id_)}:
            described = {"type": "Keyword", "heading": keyword_names[id_], "keywordTypeId": id_}
        case {"displayColumnType": "DocumentTypeName"}:
            described = {"type": "Attribute", "heading": "Type", "dataType": "Alphanumeric"}
        case _:
            raise ValueError("only columns for keywords and the document type are served")
    return {"index": index, **described}


def _cell(document: Document, column: Item) -> Item:
    if column["type"] == "Keyword":
        name = column["heading"]
        values = [keyword_types.shown(name, value) for value in document.values(name)]
    else:
        values = [document.type_name]
    return {"index": str(column["index"]), "values": values}


def _items(items: list[Item]) -> Response:
    return json_response({"items": items})


def _problem(status: int, detail: str) -> Response:
    title = HTTPStatus(status).phrase
    problem = {"type": "about:blank", "title": title, "status": status, "detail": detail}
    return Response(status, json.dumps(problem).encode(), "application/problem+json")
