"""What `check` tries of the read-back."""

from collections.abc import Iterable

from application.errors import SettingsError
from application.ports.documents import OpenDocuments
from application.wording import counted


def check_documents(open_documents: OpenDocuments, custom_queries: Iterable[str]) -> str:
    """Every call by a query that the account cannot run would be found unknown."""
    queries = sorted(set(custom_queries))
    with open_documents() as documents:
        missing = [f'"{query}"' for query in queries if not documents.can_run(query)]
    if missing:
        raise SettingsError(
            f"the account cannot run {', '.join(missing)} through the Document API. Give it the "
            "right, and ask OnBase's administrator whether the API takes that type of query."
        )
    return f"signed in, and can run {counted(len(queries), 'custom query', 'custom queries')}"
