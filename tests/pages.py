"""The console's pages as text, with no server and no browser."""

from html import unescape
from unittest.mock import Mock, patch


def pages(world, *addresses):
    replies = []

    def server(app, _port):
        def serve():
            replies.extend(app.test_client().get(address) for address in addresses)

        return Mock(url="", serve=serve)

    with patch("adapters.console.server.ConsoleServer", server):
        world.read("console").ok()
    assert [reply.status_code for reply in replies] == [200] * len(addresses)
    return [unescape(reply.text) for reply in replies]
