"""The Document API's adapter, pointed at a sandbox."""

from adapters.documents.api import open_documents
from adapters.documents.session import Account, DocumentApiSession
from adapters.http.remote import Remote
from adapters.system import SystemClock


def open_site(site, max_documents=10, clock=None, log=None):
    settings, identity = site.settings["readback"], site.document_api.identity
    names = {key: settings["auth"][key] for key in ("token_url", "tenant", "client_id", "username")}
    account = Account(**names, client_secret=identity.client_secret, password=identity.password)
    remote = Remote("the Document API", "readback", settings["url"])
    session = DocumentApiSession(remote, account, clock or SystemClock())
    return open_documents(session, max_documents, log)
