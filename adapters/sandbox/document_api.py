"""This module stands in for OnBase's Document API and for Hyland's Identity Provider.

The API searches the same documents that the keyword service changes, so read-back sees what the
calls really did.
"""

import json
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from http import HTTPStatus
from http.cookies import SimpleCookie
from urllib.parse import parse_qsl

from adapters.sandbox.backlog import Item
from adapters.sandbox.documents import Document, SandboxDocuments
from adapters.sandbox.server import ReceivedRequest, Response, json_response

TOKEN_PATH = "/IdentityProvider/connect/token"
TENANT, CLIENT, USERNAME = "sandbox", "onbase-sync", "svc_sync"

API_PATH = "/ApiServer/onbase/core"
COOKIE = "Cookie.Session.OnBase.Hyland"
_IDLE_S = 300
_KEPT_QUERIES = 100  # in one session

_DATA_TYPES = {"DATE": "Date", "AMOUNT": "Currency"}
_LONGEST_TEXT = 250


# Signing in


class IdentityProvider:
    """This knows one client and one account, and issues tokens that expire."""

    def __init__(self) -> None:
        self.client_secret = secrets.token_urlsafe()
        self.password = secrets.token_urlsafe()
        self.lifetime_s = 3600
        self.tokens: dict[str, float] = {}  # each token, with the time when it expires

    def __call__(self, request: ReceivedRequest) -> Response:
        is_form = request.headers.get_content_type() == "application/x-www-form-urlencoded"
        form = dict(parse_qsl(request.body.decode(errors="replace")))
        if request.method != "POST" or not is_form:
            return _oauth_error("invalid_request")
        for error, needed in (
            ("invalid_client", {"client_id": CLIENT, "client_secret": self.client_secret}),
            ("unsupported_grant_type", {"grant_type": "password"}),
            ("invalid_scope", {"scope": "evolution"}),
            ("invalid_grant", {"tenant": TENANT, "username": USERNAME, "password": self.password}),
        ):
            if not needed.items() <= form.items():
                return _oauth_error(error)

        token = secrets.token_urlsafe()
        self.tokens[token] = time.monotonic() + self.lifetime_s
        return json_response(
            {"access_token": token, "expires_in": self.lifetime_s, "token_type": "Bearer"}
        )

    def admits(self, request: ReceivedRequest) -> bool:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        return scheme == "Bearer" and time.monotonic() < self.tokens.get(token, 0)


def _oauth_error(code: str) -> Response:
    return Response(400, json.dumps({"error": code}).encode())


# The API


@dataclass
class _Session:
    """This is one client's session: when it was last used, and its queries' results."""

    used: float
    queries: dict[str, dict[str, list[Item]]] = field(default_factory=dict)


class SandboxDocumentApi:
    """This answers the requests that read-back makes, and the sign-in before them."""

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
                return _items([{"id": i, **_keyword_type(name)} for i, name in types])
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
        values = [_as_shown(name, value) for value in document.values(name)]
    else:
        values = [document.type_name]
    return {"index": str(column["index"]), "values": values}


def _items(items: list[Item]) -> Response:
    return json_response({"items": items})


def _problem(status: int, detail: str) -> Response:
    title = HTTPStatus(status).phrase
    problem = {"type": "about:blank", "title": title, "status": status, "detail": detail}
    return Response(status, json.dumps(problem).encode(), "application/problem+json")


# Keyword types. The last word of the name decides the type, as in LOSS DATE or CLAIMANT SSN.


def _keyword_type(name: str) -> Item:
    """Describes a keyword type as the API does, without its id."""
    data_type = _DATA_TYPES.get(_last_word(name), "Alphanumeric")
    text = {
        "caseOptions": "Uppercase",
        "maximumLength": _LONGEST_TEXT,
        "storageOptions": "DualTable",
    }
    return {
        "systemName": name.title(),
        "name": name.title(),
        "dataType": data_type,
        "usedForRetrieval": True,
        "invisible": False,
        "isSecurityMasked": _last_word(name) == "SSN",
    } | ({"alphanumericSettings": text} if data_type == "Alphanumeric" else {})


def _as_shown(name: str, value: str) -> str:
    with suppress(ValueError, ArithmeticError):
        match _last_word(name):
            case "SSN":
                return "X" * len(value)
            case "DATE":
                return datetime.strptime(value, "%m/%d/%Y").date().isoformat()  # noqa: DTZ007
            case "AMOUNT":
                return f"{Decimal(value.replace('$', '').replace(',', '')):.2f}"
    return value[:_LONGEST_TEXT]


def _last_word(name: str) -> str:
    return name.rpartition(" ")[2]
