"""An insurer in miniature: its documents, the changes that it wants, and an operator.

It knows what every document should show, which is the result of making each of Imaging's changes
once, in id order. It works that out with none of the product's rules about order.
"""

import re
import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from domain.keys import Keys
from domain.keywords.records import KeywordUpdate, Record
from tests.fake_documents import FakeDocuments, read_back_settings

CLAIM, POLICY = "CLAIM NUMBER", "POLICY NUMBER"
ADJUSTER, EXAMINER, SECURED = "ADJUSTER", "EXAMINER", "CLAIM SECURED FLAG"
QUERIES = {"CLAIMS": "Claims Query", "POLICY": "Policy Query"}

# The keyword that each kind of change sets, and the type of key by which it finds documents.
KINDS = {
    "adjuster by claim": (ADJUSTER, CLAIM),
    "adjuster by policy": (ADJUSTER, POLICY),
    "examiner by claim": (EXAMINER, CLAIM),
    "flag by claim": (SECURED, CLAIM),
    "flag by policy": (SECURED, POLICY),
    "renumber claim": (CLAIM, CLAIM),
    "merge claims": (CLAIM, CLAIM),
    "renumber policy": (POLICY, POLICY),
    "move claim": (POLICY, CLAIM),
}
_KEYWORDS = CLAIM, POLICY, ADJUSTER, EXAMINER, SECURED
_FLAGS = {"R": "Y", "T": "Y", "O": "N", None: "N"}


@dataclass(frozen=True)
class Wish:
    """A change, in terms that make sense whatever numbers the claims have by now."""

    kind: str
    document: int  # picks the claim or policy that it is about
    other: int = 0  # picks whatever else it needs: a code, or another claim or policy
    groups: tuple[str, ...] = ("CLAIMS",)  # a key change is queued for all that have documents
    names_policy: bool = True
    has_two_updates: bool = False


@dataclass(frozen=True)
class Filed:
    """A document as it was filed, before the record `first_record` was queued."""

    claim: str
    policy: str
    groups: tuple[str, ...]
    first_record: int = 0


def is_key_change(record):
    return record.keyword in (CLAIM, POLICY)


def value_sent(record):
    return _FLAGS[record.new_value] if record.keyword == SECURED else record.new_value


class Truth:
    """For each document and keyword, every value that it should have had, with its record's id."""

    def __init__(self, filed, records, *, counts_documents):
        self.documents, self._filed = [], []
        self.is_plausible = True  # each record names keys as they were at its time
        self._counts_documents = counts_documents
        for document in filed:
            self.file(document)
        for record in sorted(records, key=lambda record: record.id):
            self.apply(record)

    def file(self, document):
        keys = {CLAIM: [(0, document.claim)], POLICY: [(0, document.policy)]}
        self.documents.append(defaultdict(lambda: [(0, None)], keys))
        self._filed.append(document)

    def value(self, number, keyword):
        return self.documents[number][keyword][-1][1]

    def found_by(self, kind, key, record_id):
        return [
            number
            for number, document in enumerate(self.documents)
            if document[kind][-1][1] == key and self._filed[number].first_record <= record_id
        ]

    def apply(self, record):
        is_same = record.keyword == SECURED and _FLAGS[record.prior_value] == value_sent(record)
        if is_same and not self._counts_documents:
            return
        group = record.doc_type_group if record.doc_type_group in QUERIES else "CLAIMS"
        for update in record.updates:
            key = update.keys.query
            for number in self.found_by(key.type, key.value, record.id):
                if group in self._filed[number].groups:
                    self._check(record, update, number)
                    self.documents[number][record.keyword].append((record.id, value_sent(record)))

    def _check(self, record, update, number):
        policy = self.value(number, POLICY)
        if record.keyword == POLICY:
            self.is_plausible &= policy in (record.prior_value, record.new_value)
        else:
            self.is_plausible &= update.keys.policy in (None, policy)


class Documents(FakeDocuments):
    """A late call acts only when its time has come, and each document remembers what hit it."""

    def __init__(self, world):
        super().__init__(world.onbase)
        self.queries = set(QUERIES.values())
        self.loses = lambda: False  # asked of each call
        self.lost = 0
        self.hits = defaultdict(list)  # the calls, by the document's number and the keyword
        self._clock = world.clock

    def catch_up(self):
        in_order = sorted(self._onbase._applied, key=lambda pair: pair[0])
        for time_s, update in in_order[self._applied :]:
            if time_s > self._clock.monotonic_s():
                return
            self._applied += 1
            call = update.instruction
            if self.loses():
                self.lost += 1
                continue
            for document in self._found_by(call):
                document[call.keyword] = [call.value]
                self.hits[int(document.handle) - 1, call.keyword].append(call)

    @property
    def awaits_a_late_call(self):
        return self._applied < len(self._onbase.updates)

    def count(self, key, query):
        return sum(d[key.type] == [key.value] and query in d.queries for d in self.all)

    def _found_by(self, call):
        key = call.key
        return [
            d for d in self.all if d[key.type] == [key.value] and call.custom_query in d.queries
        ]


class Insurer:
    def __init__(self, world, filed, *, counts_documents=True, reads_back=True):
        self.world = world
        self.filed = []
        self.records = {}  # each id's present change
        self.asked = defaultdict(set)  # the ids that ever asked for a keyword, key and value
        self.counts_documents = counts_documents
        self.reads_back = reads_back
        self.truth = self._truth_of([])
        self.documents = world.documents = Documents(world)
        self._numbers = Counter({CLAIM: 900, POLICY: 900})
        self._list = world.imaging.unprocessed
        world.imaging.unprocessed = self._list_with_fresh_counts
        world.settings["keywords"] |= {
            "custom_queries": QUERIES,
            "count_documents": counts_documents,
        }
        if reads_back:
            world.settings["readback"] = read_back_settings(world.folder)
        for document in filed:
            self.file(document)

    @property
    def next_id(self):
        return max(self.records, default=0) + 2  # which leaves ids to fill in later

    def file(self, document):
        self.filed.append(document)
        self.truth.file(document)
        queries = {QUERIES[group] for group in document.groups}
        self.documents.add(claim=document.claim, policy=document.policy, queries=queries)

    def file_under_a_freed_number(self, pick):
        """A new claim takes a number that a renumbering has freed."""
        borne = {self.truth.value(number, CLAIM) for number in range(len(self.filed))}
        freed = sorted({r.prior_value for r in self.records.values() if r.keyword == CLAIM} - borne)
        if freed:
            policy = self._new_number(POLICY)
            self.file(Filed(freed[pick % len(freed)], policy, ("CLAIMS",), self.next_id))
        return freed[:1]

    def want(self, wish):
        """Queues the change, once for each doc type group."""
        for record in self._records_for(wish, self.next_id, self.truth):
            self.truth.apply(record)
            self._queue(record)

    def rewrite(self, record_id, wish):
        """Corrects a record, or fills in an unused id, unless later ones would then be nonsense."""
        others = {i: record for i, record in self.records.items() if i != record_id}
        before = self._truth_of(record for i, record in others.items() if i < record_id)
        [record, *copies] = self._records_for(wish, record_id, before)
        truth = self._truth_of([*others.values(), record])
        if (is_key_change(record) and copies) or not self._could_be(
            truth, [record, *others.values()]
        ):
            return []
        self.truth = truth
        self._queue(record)
        return [record_id]

    def replace_record(self, record):
        self._queue(record)
        self.truth = self._truth_of(self.records.values())

    # What is right

    def wrong(self):
        """Each document's number and keyword that does not show what it should."""
        self.documents.catch_up()
        return {
            (number, keyword)
            for number, document in enumerate(self.documents.all)
            for keyword in _KEYWORDS
            if next(iter(document.get(keyword, ())), None) != self.truth.value(number, keyword)
        }

    def records_to_blame(self, number, keyword):
        """The one that should have set it, the last that did, and any about the document's keys."""
        wanted, hits = self.truth.documents[number], self.documents.hits
        ids = {i for i, _ in (wanted[keyword][-1], *wanted[CLAIM], *wanted[POLICY])}
        calls = (*hits[number, keyword][-1:], *hits[number, CLAIM], *hits[number, POLICY])
        return ids.union(*map(self._askers, calls)) - {0}

    def set_by_hand(self, record_id, problem_id, *, every_keyword=False):
        """Puts right the keyword of each document that the record reached, or should have.

        A change that is newer than the problem's record, and still to be sent, is left to the job.
        """
        self.documents.catch_up()
        queued = set(self.world.imaging.records)
        for number, wanted in enumerate(self.truth.documents):
            own = [
                keyword
                for keyword in _KEYWORDS
                if record_id in {*self._writers(number, keyword), *dict(wanted[keyword])}
            ]
            for keyword in _KEYWORDS if own and every_keyword else own:
                to_come = {i for i in queued - self._writers(number, keyword) if i > problem_id}
                *_, value = (value for i, value in wanted[keyword] if i not in to_come)
                self.documents.all[number][keyword] = [value] if value else []

    def _writers(self, number, keyword):
        return set().union(*map(self._askers, self.documents.hits[number, keyword]))

    def _askers(self, call):
        return self.asked[call.custom_query, call.keyword, call.key.value, call.value]

    def _truth_of(self, records):
        return Truth(self.filed, records, counts_documents=self.counts_documents)

    def _could_be(self, truth, records):
        """Each claim has one policy, and a number that is used again has been freed first."""
        numbers = range(len(self.filed))
        pairs = {(truth.value(n, CLAIM), truth.value(n, POLICY)) for n in numbers}
        keys_changed = {i for d in truth.documents for kind in (CLAIM, POLICY) for i, _ in d[kind]}
        return (
            truth.is_plausible
            and len(pairs) == len(dict(pairs))
            and all(r.id in keys_changed for r in records if is_key_change(r))
        )

    # Imaging

    def _queue(self, record):
        self.records[record.id] = record
        query = QUERIES.get(record.doc_type_group)
        for update in record.updates:
            self.asked[query, record.keyword, update.keys.query.value, value_sent(record)].add(
                record.id
            )
        self.world.queue(record)

    def _list_with_fresh_counts(self, *, count_documents):
        """Imaging counts the documents that OnBase has at the time of the listing."""
        self.documents.catch_up()
        for record in self.world.imaging.records.values():
            query = QUERIES.get(record.doc_type_group, QUERIES["CLAIMS"])
            counted = (
                replace(update, document_count=self.documents.count(update.keys.query, query))
                for update in record.updates
            )
            self.world.queue(replace(record, updates=tuple(counted)))
        return self._list(count_documents=count_documents)

    def _records_for(self, wish, first_id, truth):
        keyword, by = KINDS[wish.kind]
        present = [n for n, filed in enumerate(self.filed) if filed.first_record <= first_id]
        number, other = (present[pick % len(present)] for pick in (wish.document, wish.other))
        prior, groups = truth.value(number, keyword), wish.groups
        about = [number, other] if wish.has_two_updates else [number]
        if keyword in (CLAIM, POLICY):
            value, about = self._new_key(wish.kind, truth, number, other), [number]
            found = truth.found_by(by, truth.value(number, by), first_id)
            groups = sorted({group for n in found for group in self.filed[n].groups})
        elif keyword == SECURED:
            prior, value = "R" if prior == "Y" else "O", "ROROT"[wish.other % 5]
        else:
            value = f"V{first_id}.{wish.other % 2}"
        every = dict.fromkeys(self._keys(wish, truth, n) for n in about)
        updates = tuple(KeywordUpdate(keys, 1) for keys in every)
        return [
            Record(first_id + n, group, keyword, prior, value, updates[0].keys, updates)
            for n, group in enumerate(groups)
        ]

    @staticmethod
    def _keys(wish, truth, number):
        claim, policy = truth.value(number, CLAIM), truth.value(number, POLICY)
        if KINDS[wish.kind][1] == POLICY:
            return Keys(policy=policy)
        return Keys(claim=claim, policy=policy if wish.names_policy else None)

    def _new_key(self, kind, truth, number, other):
        keyword = KINDS[kind][0]
        wanted = truth.value(other, keyword)
        shares_policy = truth.value(other, POLICY) == truth.value(number, POLICY)
        can_join = kind == "move claim" or (kind == "merge claims" and shares_policy)
        if can_join and wanted != truth.value(number, keyword):
            return wanted
        return self._new_number(keyword)

    def _new_number(self, kind):
        self._numbers[kind] += 1
        return f"{kind[0]}{self._numbers[kind]}"


class Operator:
    """Does what `status` says, and nothing else."""

    def __init__(self, insurer, run):
        self.called_for = Counter()  # the problems that needed a person, by cause
        self._insurer = insurer
        self._run = run
        self._seen = Counter()

    def problems(self):
        return [item for item in self._insurer.world.status()["stuck"] if item["kind"] == "record"]

    def let_the_schedule_run(self):
        """Until what the jobs can do by themselves is done."""
        before = None
        for _ in range(8):
            self._run("keywords", "--keep-going")
            self._insurer.world.clock.skipped_s += 120
            if self._insurer.reads_back:
                self._run("confirm", "--repair")
            now = len(self._insurer.world.onbase.updates), len(self._insurer.world.imaging.marks)
            if now == before:
                return
            before = now

    def finish(self):
        """Sees to one problem after another, until there are none."""
        for _ in range(60):
            self.let_the_schedule_run()
            problems = self.problems()
            if not problems:
                return
            own = [problem for problem in problems if self._remedies(problem)]
            assert own, f"status names problems, and nothing to do about them: {problems}"
            self.see_to(min(own, key=lambda problem: problem["id"]))
        raise AssertionError(f"status never became healthy: {self.problems()}")

    def see_to(self, problem):
        """Tries the first remedy; and, should the problem still be there next time, the last."""
        which = problem["id"], problem["cause"]
        remedies = self._remedies(problem)
        command = remedies[-1] if which in self._seen else remedies[0]
        self.called_for[_kind_of(problem)] += which not in self._seen
        self._seen[which] += 1
        assert self._seen[which] <= 4, f"no command of status settles {problem}"
        if command[0] != "resend":
            for record_id in sorted(self.records_named_by(problem)):
                is_told_to = record_id == problem["id"] and "other keywords" in problem["advice"]
                self._insurer.set_by_hand(record_id, problem["id"], every_keyword=is_told_to)
        self._run(*command)

    @staticmethod
    def records_named_by(problem):
        lists = re.findall(
            r"[Rr]ecords? ((?:\d+(?:, | and )?)+)", problem["cause"] + problem["advice"]
        )
        return {problem["id"], *map(int, re.findall(r"\d+", " ".join(lists)))}

    @staticmethod
    def _remedies(problem):
        commands = [
            shlex.split(command.replace("...", "As status says"))[1:]
            for command in problem["commands"]
        ]
        return [command for command in commands if command[0] in ("resend", "dismiss", "waive")]


def _kind_of(problem):
    """Its code, and for a lost call also why no repair may send it."""
    why = re.search(r"not repaired, since (.*)\.", problem["cause"])
    return problem["code"] + (re.sub(r"\w*\d\w*", "N", f" ({why[1]})") if why else "")
