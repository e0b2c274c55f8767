"""The keyword job as a state machine: whatever Imaging, OnBase, the clock and an operator do.

OnBase's documents bear a claim, a policy and keywords, and each call acts on those that it finds
when it takes effect. These must hold:

- Once the faults stop and the schedule has run, every document is right, or an open problem names
  a record that explains it.
- A repair or a resend makes no right document wrong, unless a problem for it is already open.
- An operator who only does what `status` says ends with every document right.
- A dry run names the calls that its run makes.
"""

import random
import re
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

from tests import fakes
from tests.insurer import KINDS, SECURED, Filed, Insurer, Operator, Wish, is_key_change
from tests.nights import troubles_at

TIMEOUT_S = 60
CLAIMS, POLICY, BOTH = ("CLAIMS",), ("POLICY",), ("CLAIMS", "POLICY")
FILED = [
    Filed("C1", "P1", CLAIMS),
    Filed("C1", "P1", POLICY),
    Filed("C2", "P1", CLAIMS),
    Filed("C3", "P2", BOTH),
    Filed("C4", "P2", CLAIMS),
]
_DISTURBANCES = (
    *("correct", "unmap", "dismiss", "hide", "show", "list_again", "back_fill", "step_clock"),
    *("correct", "resend", "resend", "reuse_number", *["lose_calls", "repair"] * 3),
)
_TROUBLES = [
    *troubles_at("call", "mark") * 3,
    *troubles_at("clear", "list"),
    *((f"{when} write", a) for when in ("before", "after") for a in (fakes.crash, fakes.disk_full)),
]


def among(items, pick):
    """One of them, or none if there are none."""
    return [sorted(items)[pick % len(items)]] if items else []


class KeywordNight:
    """One history, which its seed decides. Only the timing of overlapping calls may vary."""

    def __init__(self, world, seed):
        self.world = world
        self.random = chance = random.Random(seed)
        self.struck, self.disturbed = Counter(), Counter()
        self.hidden, self.ever_hidden = set(), set()
        # With many key changes, most calls are out of date; so some histories have few, or none.
        self.kinds = [kind for kind in KINDS if " by " in kind] * chance.choice([1, 2, 5, 1000])
        self.kinds += [kind for kind in KINDS if " by " not in kind]
        world.settings["keywords"] |= {
            "asynchronous": chance.random() < 0.5,
            "urgent": chance.choice([[], [SECURED]]),
            "timeout_s": TIMEOUT_S,
        }
        self.insurer = Insurer(
            world,
            FILED,
            counts_documents=chance.random() < 0.6,
            reads_back=chance.random() < 0.7,  # not always, since a repair could hide a wrong order
        )
        self.operator = Operator(self.insurer, self.run_without_faults)

    def play(self, steps):
        self.run([], "keywords").ok()
        if self.insurer.reads_back:
            self.run([], "confirm").ok()
        storm = self.random.choice([0, 0, 2, 6])
        for _ in range(steps):
            for name in self.random.choices(_DISTURBANCES, k=self.random.randint(1, 3)):
                self.disturb(name)
            for _ in range(self.random.randint(1, 3)):
                self.insurer.want(self.wish())
            if self.world.settings["keywords"]["urgent"] and self.random.random() < 0.2:
                self.run_long_enough_to_list_again()
            else:
                self.run_once()
            for _ in range(storm):
                self.run_in_a_storm()
        self.finish()

    def wish(self):
        chance = self.random
        return Wish(
            chance.choice(self.kinds),
            document=chance.randrange(100),
            other=chance.randrange(100),
            groups=chance.choice([CLAIMS, CLAIMS, BOTH]),
            names_policy=chance.random() < 0.7,
            has_two_updates=chance.random() < 0.25,
        )

    def disturb(self, name):
        self.disturbed[name] += len(getattr(self, name)(self.random.randrange(100), self.wish()))

    def run(self, troubles, *arguments):
        for (point, action), skip, times in troubles:
            self.world.faults.add(point, action, skip=skip, times=times)
        outcome = self.world.run(*arguments)
        self.world.faults.planned.clear()
        assert "unexpected" not in outcome.stderr, outcome.stderr
        return outcome

    def run_once(self):
        chance, onbase = self.random, self.world.onbase
        arguments = ("keywords", *["--keep-going"] * (chance.random() < 0.7))
        dry_run = self.run([], *arguments, "--dry-run")
        may_count_otherwise = self.insurer.documents.awaits_a_late_call
        promised = re.findall("Would ask OnBase to (.*)", dry_run.stdout)

        troubles = chance.choices(_TROUBLES, k=chance.randint(0, 3))
        planned = [(trouble, chance.randrange(4), chance.randint(1, 3)) for trouble in troubles]
        if chance.random() < 0.25:
            meanwhile = chance.choice([fakes.crash, fakes.lose_reply, fakes.forwarded_503])
            late = onbase.late(chance.choice([3, TIMEOUT_S - 1]), meanwhile)
            planned.append((("before call", late), chance.randrange(2), 1))
        # A slow call takes effect, and is answered, after calls that started later.
        slow_key = chance.choice(["C1", "C2", "C3", "P1"])
        self.world.faults.add("before call", lambda: time.sleep(0.004), slow_key)
        before, struck = {id(update) for update in onbase.updates}, []
        self.run([self.counted(trouble, struck) for trouble in planned], *arguments)

        made = [str(update.instruction) for update in onbase.updates if id(update) not in before]
        self.struck.update(struck)
        if may_count_otherwise:
            return
        if struck:
            assert set(made) <= set(promised), (made, promised)
        else:
            in_order = sorted if self.world.settings["keywords"]["asynchronous"] else list
            assert in_order(made) == in_order(promised), (made, promised)

    def run_in_a_storm(self):
        """A run that meets trouble at once, wherever it turns."""
        chance, struck = self.random, []
        if chance.random() < 0.3:
            self.insurer.want(self.wish())
        squalls = chance.choices(troubles_at("call", "mark"), k=4)
        planned = [(trouble, chance.randrange(2), chance.randint(1, 3)) for trouble in squalls]
        self.run([self.counted(each, struck) for each in planned], "keywords", "--keep-going")
        self.struck.update(struck)

    def run_long_enough_to_list_again(self):
        def meanwhile():
            self.disturb(self.random.choice(["hide", "show", "back_fill"]))
            self.insurer.want(self.wish())

        self.world.faults.add("before clear", meanwhile, skip=1, times=1)
        self.world.faults.add("after write", lambda: self.world.shutdown.sleep(16))
        self.run([], "keywords", "--keep-going")

    @staticmethod
    def counted(trouble, struck):
        (point, action), skip, times = trouble
        return (point, lambda: struck.append(point) or action()), skip, times

    def run_without_faults(self, *arguments):
        if arguments[0] not in ("confirm", "resend"):
            return self.run([], *arguments)
        with self.doing_no_harm():
            return self.run([], *arguments)

    # What happens between runs. Each returns what it disturbed.

    def correct(self, pick, wish):
        """Any record that has stayed in Imaging's queue, whatever OnBase has been sent of it."""
        imaging = self.world.imaging
        queued = set(imaging.records) - set(imaging.marks) - self.ever_hidden
        return [i for chosen in among(queued, pick) for i in self.insurer.rewrite(chosen, wish)]

    def unmap(self, _, wish):
        """Queues a record that cannot be decided."""
        if KINDS[wish.kind][0] in ("CLAIM NUMBER", "POLICY NUMBER"):
            return []
        record_id = self.insurer.next_id
        self.insurer.want(replace(wish, groups=("UNMAPPED",)))
        return [record_id]

    def dismiss(self, pick, _):
        """The operator gives up a record early, having made its change by hand."""
        problems = {
            problem["id"]: problem
            for problem in self.operator.problems()
            if "dismiss" in " ".join(problem["commands"])
            and not is_key_change(self.insurer.records[problem["id"]])
        }
        chosen = among(problems, pick)
        for record_id in chosen:
            self.let_late_calls_land()
            self.operator.see_to(problems[record_id])
        return chosen

    def hide(self, pick, _):
        chosen = among(self.world.imaging.records, pick)
        for record_id in chosen:
            del self.world.imaging.records[record_id]
        self.hidden.update(chosen)
        self.ever_hidden.update(chosen)
        return chosen

    def show(self, pick, _):
        chosen = among(self.hidden, pick)
        self.hidden.difference_update(chosen)
        self.world.queue(*(self.insurer.records[i] for i in chosen))
        return chosen

    def list_again(self, pick, _):
        chosen = among(set(self.world.imaging.marks) - set(self.world.imaging.records), pick)
        self.world.queue(*(self.insurer.records[i] for i in chosen))
        return chosen

    def back_fill(self, pick, wish):
        unused = set(range(1, self.insurer.next_id - 2)) - set(self.insurer.records)
        return [i for chosen in among(unused, pick) for i in self.insurer.rewrite(chosen, wish)]

    def reuse_number(self, pick, _):
        """The manual assumes that a number's renumbering has been sent before it is used again."""
        unsent = {*self.world.imaging.records, *self.hidden}
        return [] if unsent else self.insurer.file_under_a_freed_number(pick)

    def lose_calls(self, pick, _):
        """OnBase accepts one or two of its next three calls, and never applies them."""
        if not self.insurer.reads_back:
            return []
        self.insurer.documents.catch_up()
        fates = iter([bool((pick % 6 + 1) & bit) for bit in (1, 2, 4)])
        self.insurer.documents.loses = lambda: next(fates, False)
        return [pick]

    def resend(self, pick, wish):
        chosen = sorted(set(self.world.imaging.marks))[-1 - pick % 6 :][: 1 + wish.other % 6]
        if chosen:
            self.run_without_faults("resend", "--reason", "Again", "--record", *chosen)
        return chosen[:1]

    def repair(self, pick, _):
        if not self.insurer.reads_back:
            return []
        self.run_without_faults("confirm", "--repair")
        return [pick]

    def step_clock(self, pick, _):
        self.world.clock.error_s += (-120, 120, 3600, 8 * 86_400)[pick % 4]
        return [pick]

    def let_late_calls_land(self):
        self.world.clock.skipped_s += TIMEOUT_S
        self.insurer.documents.catch_up()

    # What always holds

    @contextmanager
    def doing_no_harm(self):
        self.let_late_calls_land()
        wrong, lost = self.insurer.wrong(), self.insurer.documents.lost
        open_before = {problem["id"] for problem in self.operator.problems()}
        yield
        harmed = self.insurer.wrong() - wrong
        if self.insurer.documents.lost == lost:  # a lost call is read back like any other
            unsent = {*self.world.imaging.records, *self.hidden}
            assert not self.unexplained(harmed, open_before | unsent), "a repair or resend did harm"

    def unexplained(self, wrong, record_ids):
        return {each for each in wrong if not self.insurer.records_to_blame(*each) & record_ids}

    def finish(self):
        insurer, operator = self.insurer, self.operator
        insurer.documents.catch_up()
        insurer.documents.loses = lambda: False
        self.struck["lost call"] = insurer.documents.lost
        while self.show(0, None):
            pass
        operator.let_the_schedule_run()
        problems = operator.problems()
        named = set().union(*map(operator.records_named_by, problems))
        assert not self.unexplained(insurer.wrong(), named), f"silently wrong, beside {problems}"

        operator.finish()
        assert not insurer.wrong(), "wrong after the operator did all that status said"
        assert self.world.imaging.records == {}
        self.world.read("replay").ok()
        self.world.read("verify").ok()
