"""Whatever befalls retention, in whatever order, no claim is archived twice or against a guard.

That includes renumberings, merges, holds for several matters, and a rollback of the whole machine.
The model knows only what the stand-ins saw and what the operator did, never what the journal says.
"""

import itertools
import re
import sys
from collections import Counter
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, precondition, rule

from domain.retention.batch import RetentionBatch
from domain.retention.claims import DueClaim
from tests import fakes, journals
from tests.nights import Night, troubles, troubles_at
from tests.world import NEVER_CALLED, renumbering

MAX_CLAIMS = 4
MOMENTS = ["after probe", "before list", "after write", "after mark"]
NOT_CLOSED = "2931-01-01"
MATTERS = ["Ortiz", "Lee"]
FILE = "legal hold file"

kinds = st.lists(st.sampled_from([*["safe"] * 5, "repeated", "wildcard", "open"]), max_size=6)
doubts = st.tuples(
    st.sampled_from(["after call", "before call"]), st.sampled_from([fakes.lose_reply, fakes.crash])
)
options = st.fixed_dictionaries(
    {
        "approve": st.sampled_from([None, 50, 2, 50]),
        "flags": st.sets(st.sampled_from(["--catch-up", "--keep-going"])).map(sorted),
        "size": st.integers(1, 3),
    }
)


class RetentionNight(Night):
    documents = itertools.count(10**6)

    def __init__(self):
        super().__init__()
        self.imaging = self.world.imaging
        self.world.approves_first_runs = False
        self.world.settings["retention"]["max_claims"] = MAX_CLAIMS
        self.holds = set()  # each is a number and a matter
        self.renumberings = []  # each is the set of an old and a new number
        self.elsewhere = Path(self.folder.name, "another machine")
        self.elsewhere.mkdir()
        self.write_hold_file()
        self.excused = set()  # ever held, or unsent when history was lost
        self.dates_to_run = set()  # as the operator was told
        self.has_archived = False  # whether this journal can know of an archive

    @property
    def today(self):
        return self.world.clock.now().astimezone().date()

    @property
    def held(self):
        """Every number of every claim under a hold."""
        held = {number for number, _ in self.holds}
        while more := set().union(*(pair for pair in self.renumberings if pair & held)) - held:
            held |= more
        return held

    @property
    def archived(self):
        return Counter(number for batch in self.world.onbase.archives for number in batch)

    @initialize(
        is_exact=st.sampled_from([True, True, False]),
        has_hold_file=st.booleans(),
        is_rolled_back=st.booleans(),
        kinds=kinds,
        first_call=doubts,
    )
    def start(self, is_exact, has_hold_file, is_rolled_back, kinds, first_call):
        """Each example opens on a new site: the brake, a call in doubt, and the night after.

        Half of them go on to a rollback, which the rules alone choose too seldom.
        """
        self.imaging.lists_exact_date, self.has_hold_file = is_exact, has_hold_file
        if has_hold_file:
            self.world.settings["retention"]["legal_hold_file"] = str(self.elsewhere / "holds.csv")
        else:
            self.world.settings["journal"]["trace_file"] = str(self.elsewhere / "host.trace")
        self.retention(approve=1)  # the first completed date
        self.days_pass(1, ["safe", *kinds])
        self.retention(flags=["--keep-going"])
        self.retention([(first_call, 0, 1)], approve=50, flags=["--keep-going"])
        for flags in (["--keep-going"], ["--catch-up", "--keep-going"]):
            options = {"approve": 50, "flags": flags}
            self.the_dry_run_names_what_the_run_then_does(1, ["wildcard", "safe"], options)
        if is_rolled_back:
            self.the_whole_machine_is_rolled_back(has_run=is_exact)

    # Imaging, and the scheduler

    def days_pass(self, days, kinds):
        self.world.clock.skipped_s += timedelta(days).total_seconds()
        number = None
        for kind in kinds:
            claim_id = len(self.imaging.claims) + 1
            if kind != "repeated" or not number:
                number = f"0{claim_id}{'*' if kind == 'wildcard' else 'B'}"
            closed = NOT_CLOSED if kind == "open" else "2019-03-01"
            self.imaging.claims.append(DueClaim(claim_id, number, closed))
            self.imaging.due_on[claim_id] = self.today

    @rule(
        kinds=kinds,
        failure=st.tuples(st.sampled_from(troubles_at("call", "mark")), st.integers(0, 1)),
        others=troubles("list", "probe", "call", "mark"),
        days_later=st.sampled_from([1, 0]),
        then=options,
    )
    def a_troubled_night(self, kinds, failure, others, days_later, then):
        self.days_pass(1, ["safe", "safe", *kinds])
        self.retention([(*failure, 3), *others], approve=50, flags=["--keep-going"])
        self.the_dry_run_names_what_the_run_then_does(days_later, [], then)

    @rule(count=st.sampled_from([MAX_CLAIMS + 1, MAX_CLAIMS]))
    def an_unattended_night(self, count):
        self.days_pass(1, ["safe"] * count)
        self.retention()

    @rule(days=st.integers(0, 2), kinds=kinds, options=options)
    def the_dry_run_names_what_the_run_then_does(self, days, kinds, options):
        if days:
            self.days_pass(days, kinds)
        dry = self.run([], *self.arguments(**options), "--dry-run")
        before = len(self.world.onbase.archives)
        real = self.retention(**options)
        named = re.findall(r"would archive \d+ claims?: (.+)", dry.stdout)
        would_stop = "would stop" in dry.stdout
        assert self.world.onbase.archives[before:] == [
            n.split(", ") for n in named if not would_stop
        ]
        assert dry.exit_code == real.exit_code

    def arguments(self, approve=None, flags=(), size=2):
        self.world.settings["retention"]["batch_size"] = size
        return "retention", *flags, *(("--approve", approve) if approve else ())

    def retention(self, troubles=(), **options):
        with self.watching(options.get("approve")):
            outcome = self.run(troubles, *self.arguments(**options))
        if outcome.exit_code == 0:
            left = {claim.number for claim in self.imaging.claims} - set(self.archived)
            assert left <= self.excused | self.held, "left behind without a word"
        return outcome

    @contextmanager
    def watching(self, approved):
        """The guards are checked at the moment when OnBase takes a batch."""
        archives, broken = self.world.onbase.archives, []
        first = len(archives)
        limit = approved or (MAX_CLAIMS if self.has_archived else 0)
        self.world.faults.add("after call", lambda: broken.extend(self.held & {*archives[-1]}))
        yield
        sent = [number for batch in archives[first:] for number in batch]
        unsafe = {c.number for c in self.imaging.claims if c.close_date == NOT_CLOSED}
        marked = {c.number for c in self.imaging.claims if c.id in self.imaging.retained}
        assert not broken, "archived under a legal hold"
        assert len(sent) <= limit, "archived past the brake"
        assert not [number for number in sent if "*" in number or number in unsafe], "unsafe"
        assert set(self.archived.values()) <= {1}, "archived twice"
        assert marked <= set(self.archived), "marked, and never archived"
        self.has_archived |= bool(sent)

    # The operator

    @rule(moments=st.permutations(MOMENTS), size=st.sampled_from([50, 1]))
    def holds_are_placed_before_and_during_a_run(self, moments, size):
        self.days_pass(1, ["safe"] * (len(moments) + 1))
        for moment, claim in zip(moments, reversed(self.imaging.claims), strict=False):
            self.world.faults.add(moment, partial(self.place_unless_sent, claim.number), times=1)
        self.retention(approve=50, flags=["--keep-going"], size=size)

    def place_unless_sent(self, number):
        if number not in self.archived:
            self.place(number)

    def place(self, number, matter=MATTERS[0]):
        if matter != FILE:
            outcome = self.world.run("legal-hold", "add", number.lower(), "--reason", matter)
            assert outcome.exit_code == 0 or "ALREADY" in outcome.stderr
        self.holds.add((number, matter))
        self.write_hold_file()

    def write_hold_file(self):
        numbers = sorted(number for number, matter in self.holds if matter == FILE)
        (self.elsewhere / "holds.csv").write_text("\n".join(["Claim Number", *numbers]))

    def renumber(self, old, new):
        self.world.queue(renumbering(next(self.documents), old, new))
        self.world.run("keywords")  # it counts once it is listed, whether or not it is sent
        self.renumberings.append({old, new})

    def new_claims(self, count):
        self.days_pass(1, ["safe"] * count)
        return [claim.number for claim in self.imaging.claims[-count:]]

    @rule(
        steps=st.permutations(["hold", "renumber", "merge"]),
        is_forwards=st.booleans(),
        last_moment=st.sampled_from([None, "after probe", "after list"]),
    )
    def a_held_claim_is_renumbered_and_merged(self, steps, is_forwards, last_moment):
        """The last of the three steps may come during the run."""
        renumbered, merged, _ = self.new_claims(3)
        other = f"{next(self.documents)}C"
        pair = (other, renumbered) if is_forwards else (renumbered, other)
        actions = {
            "hold": partial(self.place, other),
            "renumber": partial(self.renumber, *pair),
            "merge": partial(self.renumber, merged, pair[1]),
        }
        *before, last = map(actions.get, steps)
        for action in before if last_moment else (*before, last):
            action()
        if last_moment:
            self.world.faults.add(last_moment, last, times=1)
        self.retention(approve=50, flags=["--keep-going"])

    @rule(matters=st.permutations(MATTERS))
    def one_of_a_claims_two_matters_ends(self, matters):
        [number] = self.new_claims(1)
        for matter in MATTERS:
            self.place(number, matter)
        self.run([], "legal-hold", "remove", number, "--reason", "Settled")
        self.lift(number, matters[0])
        self.retention(approve=50, flags=["--keep-going"])

    @precondition(lambda self: any(matter != FILE for _, matter in self.holds))
    @rule()
    def a_hold_is_lifted(self):
        self.lift(*min(hold for hold in self.holds if hold[1] != FILE))
        self.retention(approve=50, flags=["--keep-going"])

    def lift(self, number, matter):
        self.excused |= self.held
        self.holds.discard((number, matter))
        self.write_hold_file()
        remove = ("legal-hold", "remove", number, "--matter", matter, "--reason", "Settled")
        self.dates_to_run.update(re.findall(r"--date (\S+)", self.run([], *remove).ok().stdout))

    @rule()
    def an_operator_looks_in_onbase(self):
        for item in self.world.status()["stuck"]:
            if any("--not-archived" in command for command in item["commands"]):
                with self.world.store.read() as journal:
                    numbers = journal.load(RetentionBatch(item["id"])).numbers
                is_there = list(numbers) in self.world.onbase.archives
                finding = ("--archived", next(self.documents)) if is_there else ("--not-archived",)
                self.run([], "resolve", item["id"], *finding, "--reason", "Looked").ok()

    # The journal

    @rule(kinds=kinds, is_restored=st.booleans(), mark_fails=st.booleans())
    def the_journal_is_lost_or_restored(self, kinds, is_restored, mark_fails):
        backup, had_archived = journals.back_up(self.world.journal), self.has_archived
        self.days_pass(1, kinds)
        refusal = [(("before mark", fakes.refuse("Imaging")), 0, 9)] * mark_fails
        self.retention(refusal, approve=50, flags=["--keep-going"])
        if is_restored:
            journals.restore(self.world.journal, backup)
        else:
            journals.delete(self.world.journal)
        self.nothing_gets_through()
        self.has_archived = had_archived and is_restored
        self.follow_the_runbook()

    @rule(has_run=st.booleans())
    def the_whole_machine_is_rolled_back(self, has_run):
        """Its newest hold goes with it. Only the trace or the hold file elsewhere can tell."""
        self.retention(approve=50, flags=["--keep-going"])
        snapshot, had_archived = journals.snapshot(self.world.folder), self.has_archived
        held, _ = self.new_claims(2)
        self.place(held, FILE if self.has_hold_file else MATTERS[0])
        if has_run:
            self.retention(approve=50, flags=["--keep-going"])
        journals.roll_back(self.world.folder, snapshot)
        self.has_archived = had_archived
        if self.has_hold_file:
            self.retention(approve=50, flags=["--catch-up", "--keep-going"])
        else:
            self.nothing_gets_through()
        self.follow_the_runbook()

    def follow_the_runbook(self):
        unsent = [claim for claim in self.imaging.claims if claim.number not in self.archived]
        self.excused.update(n for c in unsent for n in (c.number, c.number.replace("*", "B")))
        self.dates_to_run.update(str(self.imaging.due_on[claim.id]) for claim in unsent)
        sent = [claim.id for claim in self.imaging.claims if claim.number in self.archived]
        self.imaging.mark_retained(sent, "by hand, as the runbook says")
        self.run([], "adopt", "--reason", "Read the logs").ok()
        renumbered = self.held - {number for number, _ in self.holds}
        for hold in sorted(self.holds | {(number, MATTERS[0]) for number in renumbered}):
            self.place(*hold)
        self.retention()

    @rule(system=st.sampled_from(["imaging", "retention"]), has_moved=st.booleans(), kinds=kinds)
    def the_settings_name_another_system(self, system, has_moved, kinds):
        self.retention(approve=50, flags=["--keep-going"])
        self.days_pass(1, kinds)
        section = self.world.settings[system]
        old_url, section["url"] = section["url"], f"{NEVER_CALLED}{next(self.documents)}"
        self.nothing_gets_through()
        if has_moved:
            self.run([], "adopt", "--reason", "It has moved").ok()
        else:
            section["url"] = old_url

    def nothing_gets_through(self):
        for _ in range(2):
            outcome = self.run(
                [], *self.arguments(approve=50, flags=["--catch-up", "--keep-going"])
            )
            assert not {"call", "mark"} & set(self.world.last_trace), "used the wrong journal"
            outcome.failed("adopt")

    def teardown(self):
        """Once all is mended, following the product's own advice archives every claim."""
        with self.folder:
            if sys.exception():
                return
            claims = self.imaging.claims
            claims[:] = [DueClaim(c.id, c.number.replace("*", "B"), "unknown") for c in claims]
            self.an_operator_looks_in_onbase()
            self.holds -= {hold for hold in self.holds if hold[1] == FILE}
            for hold in self.world.read("legal-hold", "list", "--json").objects:
                self.lift(hold["claim"], hold["reason"])
            self.retention(approve=500, flags=["--catch-up"]).ok()
            for day in sorted(self.dates_to_run):
                self.retention(approve=500, flags=["--date", day]).ok()
            assert self.archived == Counter({claim.number for claim in claims})
            assert set(self.imaging.retained) == {claim.id for claim in claims}
            self.audit()


TestRetentionNight = RetentionNight.TestCase
TestRetentionNight.settings = settings(
    max_examples=30,
    stateful_step_count=7,
    phases=[Phase.generate],  # a failure has few steps as it is, and shrinking takes minutes
    report_multiple_bugs=False,
)
