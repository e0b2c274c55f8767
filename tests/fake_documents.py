"""OnBase's documents in memory, as the calls that FakeOnBase accepted have left them."""

from collections import Counter
from contextlib import contextmanager

from domain.keys import QUERY_TYPES, Key, KeyType
from domain.keywords.readback.reading import KeywordType, Reading, Seen, grouped
from domain.text import canonical


def read_back_settings(folder, after_s=0):
    url, secret = "http://127.0.0.1:1/", folder / "secret.txt"  # never called
    secret.write_text("hunter2")
    auth = {"type": "hyland", "token_url": url, "tenant": "acme", "client_id": "sync"}
    auth |= {"username": "me", "client_secret_file": secret.name, "password_file": secret.name}
    return {"url": url, "after_s": after_s, "auth": auth}


def findings(world, record_id):
    """The names of read-back's events about the record, in order."""
    rows = world.read("history", "--json", "--record", record_id).ok().objects
    return [row["event"] for row in rows if any(r.startswith("OPS-02") for r in row["rules"])]


class Document(dict):
    """Each keyword's list of values, by its name. Its keys are keywords too."""

    def __init__(self, handle, keywords, lacks, queries):
        super().__init__(keywords)
        self.handle = str(handle)
        self.lacks = set(lacks)  # keywords that its document type does not have
        self.queries = queries  # the custom queries that find it; None for all

    @property
    def keys_borne(self):
        return tuple(Key(kind, key) for kind in sorted(QUERY_TYPES) for key in self.get(kind, ()))


class FakeDocuments:
    """Each call acts on the documents that bear its key at the moment when it is applied.

    A test may `add` documents. Otherwise the first call for a key that no document has had, and no
    call has given, finds as many blank documents as Imaging counted.
    """

    def __init__(self, onbase):
        self.all = []
        self.losses = Counter()  # by key: how many of its next calls are accepted and never applied
        self.hidden = set()  # keys under which the account sees no document
        self.refused = set()  # keys for which OnBase refuses the query
        self.most_results = None  # the server's own limit, which it never mentions
        self.keyword_types = {}  # any other keyword is text; None stands for one that is missing
        self.queries = {"Claims Query"}
        self.keys_read = []
        self.licences = 0
        self._onbase = onbase
        self._applied = 0
        self._known_keys = set()
        self._max_documents = None

    # What a test does

    def add(self, count=1, keywords=(), *, lacks=(), queries=None, **keys):
        """For example: add(2, {"ADJUSTER": "LEE"}, claim=["C1", "C2"], policy="P1")."""
        self.catch_up()
        return self._add(count, keywords, lacks, queries, keys)

    def of(self, key):
        """The documents that bear this key, of any type. A test may change them by hand."""
        self.catch_up()
        return [d for d in self.all if key in (borne.value for borne in d.keys_borne)]

    def shown(self, key, keyword):
        return [" + ".join(document.get(keyword, ())) for document in self.of(key)]

    def set_by_hand(self, key, keyword, value):
        for document in self.of(key):
            document[keyword] = [value] if value else []

    def lose(self, key, calls=1):
        self.catch_up()
        self.losses[key] = calls

    def catch_up(self):
        for update in self._onbase.updates[self._applied :]:
            self._applied += 1
            self._apply(update.instruction)

    # The port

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

    def keyword_type(self, name):
        return self.keyword_types.get(canonical(name), KeywordType())

    def read(self, call):
        with self._onbase.faults.around("read", call.key.value):
            self.keys_read.append(call.key.value)
            self.catch_up()
            if canonical(call.custom_query) not in map(canonical, self.queries):
                return Reading(refusal=f'the account cannot run custom query "{call.custom_query}"')
            kind = self.keyword_type(call.keyword)
            if kind is None:
                return Reading(refusal=f'OnBase has no keyword type "{call.keyword}"')
            if kind.is_masked:
                return Reading(kind)
            if call.key.value in self.refused:
                return Reading(kind, refusal="OnBase refused the query: it was cancelled")
            found = [] if call.key.value in self.hidden else self._found_by(call)
            found = found[: self.most_results][: self._max_documents + 1]
            seen = grouped(_seen(document, call) for document in found)
            return Reading(kind, seen, is_cut_off=len(found) > self._max_documents)

    def _add(self, count, keywords, lacks, queries, keys):
        given = dict(keywords) | {KeyType[kind.upper()].value: key for kind, key in keys.items()}
        for _ in range(count):
            values = {name: [v] if isinstance(v, str) else list(v) for name, v in given.items()}
            self.all.append(Document(len(self.all) + 1, values, lacks, queries))
            self._known_keys.update(map(_plain, self.all[-1].keys_borne))
        return self.all[len(self.all) - count :]

    def _found_by(self, call):
        return [
            document
            for document in self.all
            if _plain(call.key) in map(_plain, document.keys_borne)
            and (document.queries is None or call.custom_query in document.queries)
        ]

    def _apply(self, call):
        keyword = canonical(call.keyword)
        if _plain(call.key) not in self._known_keys:
            self._add(call.document_count or 2, (), (), None, {call.key.type.name: call.key.value})
        if call.value and keyword in QUERY_TYPES:
            self._known_keys.add(_plain(Key(KeyType(keyword), call.value)))
        if self.losses[call.key.value] > 0:
            self.losses[call.key.value] -= 1
            return
        for document in self._found_by(call):
            if keyword not in document.lacks:
                document[keyword] = [call.value] if call.value else []


def _plain(key):
    return key.type, canonical(key.value)


def _seen(document, call):
    keyword = canonical(call.keyword)
    values = tuple(sorted(set(document.get(keyword, ()))))
    lacks_keyword = call.value is not None and keyword in document.lacks
    return Seen(values, (document.handle,), document.keys_borne, lacks_keyword)
