"""This module checks that an OnBase service is up and accepts our sign-in.

Loading the WSDL does not show that, since the WSDL may be a local file.
"""

from adapters.http.connection import Connection

# A working SOAP endpoint may answer a GET with nearly any error, but not with one of these.
_SHUT_OUT = (301, 302, 303, 307, 308, 401, 403, 404, 502, 503, 504)


def probe_service(connection: Connection) -> None:
    what = "a GET of its address"
    reply = connection.request("GET", connection.remote.url, what)
    if reply.status in _SHUT_OUT:
        reply.require_success(what)
