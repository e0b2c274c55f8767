"""The sandbox's Imaging, dressed as the APIs that sites really have.

Each shape is the settings that fit it, and a layer `(request, app)` that answers only requests of
its own form. They are listed from the inside out.
"""

import json
from dataclasses import replace
from datetime import date

from adapters.sandbox.server import Response, json_response

KEY = "k3y-0f-the-site"
CLEAR = "/api/ImageKeywordSyncs/ProcessInvalidPersonKeywordSyncs"
RECORDS = "/api/ImageKeywordSyncs/Unprocessed"
MARK = "/api/ImageKeywordSyncs/MarkProcessed"
CLAIMS = "/api/ThirdPartyRetention/toProcess"
RETENTION_MARK = "/api/ThirdPartyRetention/processed/mark"


def rewriting(rewrite, paths=(CLEAR, RECORDS, CLAIMS)):
    def layer(request, app):
        response = app(request)
        if request.path not in paths or response.status != 200:
            return response
        return replace(response, body=json.dumps(rewrite(json.loads(response.body))).encode())

    return layer


def every(kind, change):
    """Changes each object or each list, at every level."""

    def walk(value):
        if isinstance(value, dict):
            value = {name: walk(inner) for name, inner in value.items()}
        elif isinstance(value, list):
            value = [walk(inner) for inner in value]
        return change(value) if isinstance(value, kind) else value

    return walk


def renaming(old, new, beside):
    def rename(item):
        return {new if name == old and beside in item else name: v for name, v in item.items()}

    return rewriting(every(dict, rename))


def nested_values(item):
    if "NewValue" not in item:
        return item
    return {"Change": {"From": item.pop("PriorValue"), "To": item.pop("NewValue")}} | item


def paging(path, size, *, field=None):
    """By a Link header, or by a field of the envelope."""

    def layer(request, app):
        response = app(request)
        if request.path != path or response.status != 200:
            return response
        answer, skip = json.loads(response.body), int(request.query.get("skip", 0))
        entries = answer
        while isinstance(entries, dict):
            entries = next(entries[n] for n in ("value", "Result", "$values") if n in entries)
        headers = {"X-Total-Count": str(len(entries))}
        if skip + size < len(entries):
            query = request.query | {"skip": skip + size}
            link = "?" + "&".join(f"{name}={value}" for name, value in query.items())
            if field:
                answer = answer if isinstance(answer, dict) else {"value": entries}
                answer[field] = link
            else:
                headers["Link"] = f'<?skip=0>; rel="first", <{link}>; rel="next"'
        elif field and isinstance(answer, list):
            answer = {"value": entries}
        entries[:] = entries[skip : skip + size]
        return Response(body=json.dumps(answer).encode(), headers=headers)

    return layer


def moved(old_path, method, new_path, translate):
    def layer(request, app):
        if request.path == old_path:
            return Response(404)
        if request.path != new_path:
            return app(request)
        if request.method != method:
            return Response(405, headers={"Allow": method})
        if request.body and request.headers["Content-Type"] != "application/json":
            return Response(415)
        return translate(replace(request, path=old_path), json.loads(request.body or "null"), app)

    return layer


def clear_as_a_count(request, _, app):
    app(replace(request, method="POST"))
    return json_response(0)


def mark_from_a_body(request, body, app):
    assert type(body["SyncId"]) is int
    response = app(replace(request, query={"id": str(body["SyncId"])}))
    return json_response({"Result": {"Ok": response.status == 200}, "Errors": ["Only a warning"]})


def mark_from_a_list(request, body, app):
    [user] = {entry["By"] for entry in body}
    mark = {"Ids": [entry["RetentionId"] for entry in body], "User": user}
    return app(replace(request, method="PUT", body=json.dumps(mark).encode()))


def claims_from_a_search(request, body, app):
    day = date.fromisoformat(body["Filter"]["Due"])
    query = request.query | {"year": day.year, "month": day.month, "day": day.day}
    return app(replace(request, method="GET", query=query))


def demanding_a_key(request, app):
    return app(request) if request.headers["X-Api-Key"] == KEY else Response(401)


def route(name, **table):
    return {"routes": {name: table}}


SHAPES = {
    "a field for every object": (
        {"fields": {"PolicyNumber": "Policy No"}},
        renaming("PolicyNumber", "Policy No", "PolicyNumber"),
    ),
    "a field of records": (
        {"fields": {"record": {"Id": "SyncId"}}},
        renaming("Id", "SyncId", "OnBaseKeyword"),
    ),
    "a field of updates": (
        {"fields": {"update": {"ClaimNumber": "Claim"}}},
        renaming("ClaimNumber", "Claim", "DocumentCount"),
    ),
    "a field of claims": (
        {"fields": {"claim": {"ClaimNumber": "ClaimNum"}}},
        renaming("ClaimNumber", "ClaimNum", "CloseDate"),
    ),
    "nested fields": (
        {"fields": {"PriorValue": "Change.From", "NewValue": "Change.To"}},
        rewriting(every(dict, nested_values)),
    ),
    "when it was queued": (
        {"fields": {"Queued": "CreatedDate"}},
        rewriting(every(dict, lambda item: item | {"CreatedDate": "2026-03-01T08:00:00"})),
    ),
    "nulls left out": (
        {"omits_nulls": True},
        rewriting(every(dict, lambda item: {n: v for n, v in item.items() if v is not None})),
    ),
    "$values at every level": (
        {},
        rewriting(every(list, lambda entries: {"$id": "1", "$values": entries})),
    ),
    "a value envelope": (
        route("unprocessed", items="value"),
        rewriting(lambda entries: {"@odata.context": "$metadata", "value": entries}, [RECORDS]),
    ),
    "a Result envelope": (
        route("retention_list", items="Result"),
        rewriting(lambda entries: {"Success": True, "Errors": [], "Result": entries}, [CLAIMS]),
    ),
    "pages by a field": (
        route("unprocessed", items="value", next='"@odata.nextLink"'),
        paging(RECORDS, 7, field="@odata.nextLink"),
    ),
    "pages by Link": ({}, paging(CLAIMS, 50)),
    "a clearing that counts": (
        route("clear", path="Syncs/ClearInvalid", method="GET", items=False),
        moved(CLEAR, "GET", "/api/Syncs/ClearInvalid", clear_as_a_count),
    ),
    "a mark with a body": (
        route("mark", path="Syncs/Done", body={"SyncId": "{id}"}, success="Result.Ok"),
        moved(MARK, "POST", "/api/Syncs/Done", mark_from_a_body),
    ),
    "a mark with an object for each id": (
        route(
            "retention_mark",
            path="Retention/Done",
            method="POST",
            each={"RetentionId": "{id}", "By": "{user}"},
        ),
        moved(RETENTION_MARK, "POST", "/api/Retention/Done", mark_from_a_list),
    ),
    "a listing that is a search": (
        route("retention_list", path="Search", method="POST", body={"Filter": {"Due": "{date}"}}),
        moved(CLAIMS, "POST", "/api/Search", claims_from_a_search),
    ),
    "a key in a header": (
        {"auth": {"type": "header", "name": "X-Api-Key", "token_env": "IMAGING_KEY"}},
        demanding_a_key,
    ),
}


def merged(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {name: merged(old.get(name), value) for name, value in new.items()}


def dress(site, names):
    """Returns the `[imaging]` settings that fit."""
    settings = {}
    for name in names:
        own, layer = SHAPES[name]
        site.intercept("Imaging", layer)
        settings = merged(settings, own)
    return settings
