"""OnBase's documents in memory, as the calls that FakeOnBase accepted have left them."""

from collections import Counter
from contextlib import contextmanager

from domain.keywords.readback.reading import KeywordType, Reading, grouped
from domain.text import canonical


def read_back_settings(folder, after_s=0):
    url, secret = "http://127.0.0.1:1/", folder / "secret.txt"  # never called
    secret.write_text("hunter2")
    auth = {"type": "hyland", "token_url": url, "tenant": "acme", "client_id": "sync"}
    auth |= {"username": "me", "client_secret_file": secret.name, "password_file": secret.name}
    return {"url": url, "after_s": after_s, "auth": auth}


class FakeDocuments:
    """A key has as many documents as its first call counted. They start with no keywords."""

    def __init__(self, onbase):
        self.losses = Counter()  # by key: how many of its next calls are accepted and never applied
        self.hidden = set()
        self.keyword_types = {}
        self.queries = {"Claims Query"}
        self.keys_read = []
        self.licences = 0
        self._onbase = onbase
        self._applied = 0
        self._documents = {}
        self._awaited = set()  # new keys, which have only the documents that are given them
        self._max_documents = None

    @contextmanager
    def open(self, max_documents):
        self._max_documents = max_documents
        self.licences += 1
        try:
            yield self
        finally:
            self.licences -= 1

    def can_run(self, custom_query):
        with self._onbase.faults.around("probe"):
            return canonical(custom_query) in map(canonical, self.queries)

    def read(self, call):
        with self._onbase.faults.around("read", call.key.value):
            self.keys_read.append(call.key.value)
            if canonical(call.custom_query) not in map(canonical, self.queries):
                return Reading(refusal=f'the account cannot run custom query "{call.custom_query}"')
            kind = self.keyword_types.get(canonical(call.keyword), KeywordType())
            found = [] if call.key.value in self.hidden else self.of(call.key.value)
            if kind.is_masked:
                return Reading(kind)
            if len(found) > self._max_documents:
                return Reading(kind, is_cut_off=True)
            values = [document.get(canonical(call.keyword), []) for document in found]
            return Reading(kind, grouped({str(n): v for n, v in enumerate(values, start=1)}))

    def of(self, key):
        """Each is a keyword's values by its name, and may be changed by hand."""
        for update in self._onbase.updates[self._applied :]:
            call, self._applied = update.instruction, self._applied + 1
            blank = [{} for _ in range(call.document_count or 2)]
            if call.key.value not in self._awaited:
                self._documents.setdefault(call.key.value, blank)
            documents = self._documents.get(call.key.value, [])
            self.losses[call.key.value] -= 1
            for document in documents if self.losses[call.key.value] < 0 else ():
                document[canonical(call.keyword)] = [call.value] if call.value else []
            if call.value and canonical(call.keyword) == call.key.type:
                self._renumber(call)
        return self._documents.get(key, [])

    def stock(self, key, documents):
        self._documents[key] = documents

    def _renumber(self, call):
        self._awaited.add(call.value)
        if self.losses[call.key.value] < 0:
            moved, self._documents[call.key.value] = self._documents.get(call.key.value, []), []
            self._documents.setdefault(call.value, []).extend(moved)

    def lose(self, key, calls=1):
        self.of(key)
        self.losses[key] = calls
