"""Whether OnBase is there and lets us in. A WSDL read from a file shows neither."""

from adapters.http.connection import Connection


def probe_service(connection: Connection) -> None:
    what = "a GET of its address"
    reply = connection.request("GET", connection.remote.url, what)
    if reply.status not in (400, 405):  # how WCF answers a GET of a working endpoint
        reply.require_success(what)
