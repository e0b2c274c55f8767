"""After a restore and `adopt`, the seals of the lost runs are listed, and any other still fails."""

import openpyxl
import pytest

from tests import journals
from tests.doctor import sql
from tests.world import World, change, due

ADOPT = ("adopt", "--reason", "Restored")
HOLD = ("legal-hold", "add", "05000009B", "--reason", "Matter 12")


class Site(World):
    """Runs a minute apart, and keeps each run's output as a scheduler would."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.runs = []

    def logged(self, *command):
        self.clock.skipped_s += 60
        outcome = self.run(*command).ok()
        self.runs.append((command[0], outcome.stdout))
        return outcome

    def lose(self, *jobs):
        """Returns the seals of the runs that the restore lost."""
        backup = journals.back_up(self.journal)
        seals = [self.logged(job).seal for job in jobs]
        journals.restore(self.journal, backup)
        journals.discard_backup(self.journal)
        return seals

    def logs(self, file_of=lambda number, job: job):
        """The `--log` options for the jobs' output, newest file first. Operators keep none."""
        texts = {}
        for number, (job, text) in enumerate(self.runs):
            if job in ("keywords", "retention") and (name := file_of(number, job)) is not None:
                file = self.folder / f"{name}.log"
                texts[file] = texts.get(file, "") + text
        for file, text in texts.items():
            file.write_text(text)
        return [f"--log={file}" for file in reversed(texts)]


def last_position(site):
    return sql(site.journal, "SELECT MAX({position}) FROM stored_events")[0][0]


def seal_again(site, *edits):
    """Edits the events, and gives every seal the digest that it then needs."""
    sql(site.journal, *edits)
    journals.seal_again(site.journal)
    site.run("reindex").ok()
    site.read("verify").ok()


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    site.queue(change(1))
    site.imaging.claims = due("05000001B")
    for job in ("keywords", "retention", "keywords", "keywords"):
        site.logged(job)
    return site


LOG_FILES = {
    "one for each job": lambda number, job: job,
    "one for all": lambda number, job: "all",
    "one for each run": lambda number, job: number,
    "rotated": lambda number, job: f"{job}.{number // 3}",
    "the oldest deleted": lambda number, job: job if number > 3 else None,
}


@pytest.mark.parametrize("files", LOG_FILES)
@pytest.mark.parametrize("before_adopting", [[], [HOLD]], ids=["at once", "after a hold"])
def test_the_lost_seals_are_listed(site, files, before_adopting):
    lost = site.lose("keywords", "retention", "keywords")
    for command in (*before_adopting, ADOPT, ["keywords"]):
        site.logged(*command)

    told = site.read("verify", *site.logs(LOG_FILES[files])).ok().stdout

    assert "Lost in a restore: 3 given seals" in told
    assert all(seal in told for seal in lost)


def test_a_restored_database_is_treated_alike(tmp_path, postgres_url):
    site = Site(tmp_path, postgres_url)
    site.logged("keywords")
    [lost] = site.lose("keywords")
    site.logged(*ADOPT)
    assert lost in site.read("verify", *site.logs()).ok().stdout


def test_one_jobs_log_is_enough(site):
    site.lose("retention", "keywords")
    site.logged(*ADOPT)
    logs = site.logs(lambda number, job: job if job == "retention" else None)
    assert "has 1 of the 2 given seals" in site.read("verify", *logs).ok().stdout


def test_each_restore_has_its_own_losses(site):
    for jobs in (["keywords"], ["keywords", "retention"]):
        site.lose(*jobs)
        site.logged(*ADOPT)
        site.logged("keywords")

    told = site.read("verify", *site.logs()).ok().stdout

    assert "restore: 1 given seal." in told
    assert "restore: 2 given seals." in told


def test_a_backup_may_be_taken_during_a_run_that_another_job_overtook(site):
    backup = site.folder / "during.db"

    def meanwhile():
        other = Site(site.folder)
        other.clock = site.clock
        other.logged("keywords")
        other.run("backup", backup).ok()
        site.runs += other.runs

    site.faults.add("after call", meanwhile, "05000002B")
    site.imaging.claims = due("05000001B", "05000002B")[1:]
    lost = site.logged("retention").seal
    journals.restore(site.journal, backup)
    site.logged(*ADOPT)

    assert lost in site.read("verify", *site.logs()).ok().stdout


def test_the_report_and_the_export_state_the_loss(site):
    [lost] = site.lose("keywords")
    site.logged(*ADOPT)
    report, export = site.folder / "report.xlsx", site.folder / "events.csv"

    assert lost in site.read("report", "--output", report, *site.logs()).ok().stdout
    assert lost in site.read("export", "--output", export, *site.logs()).ok().stdout

    assert lost in str(list(openpyxl.load_workbook(report).worksheets[0].values))
    assert lost in export.read_text()


@pytest.mark.parametrize("edited", ["the first run", "the last run"])
def test_an_adoption_does_not_excuse_a_rewritten_journal(site, edited):
    which = "MIN" if edited == "the first run" else "MAX"
    seal_again(
        site,
        "UPDATE stored_events SET state = CAST(replace(state, 'batch01', 'batch02') AS BLOB) WHERE "
        f"rowid = (SELECT {which}(rowid) FROM stored_events WHERE topic = 'Run.Started')",
    )
    site.logged(*ADOPT)
    site.logged("keywords")

    assert site.read("verify", *site.logs()).exit_code == 4


def test_a_journal_cut_short_after_the_adoption_fails(site):
    [lost] = site.lose("keywords")
    site.logged(*ADOPT)
    adopted = last_position(site)
    cut_off = site.logged("keywords").seal
    journals.cut_back(site.journal, adopted)

    outcome = site.read("verify", *site.logs()).failed(cut_off, exit_code=4)

    assert lost not in outcome.stderr


def test_another_journals_log_fails(site, tmp_path_factory):
    other = Site(tmp_path_factory.mktemp("other"))
    other.logged("keywords")
    other.clock = site.clock
    site.lose("keywords")
    other.logged("keywords")
    site.logged(*ADOPT)

    assert site.read("verify", *site.logs(), *other.logs()).exit_code == 4
    during_the_gap = other.logs(lambda number, job: job if number else None)
    site.read("verify", *during_the_gap).failed("a log of a run that the journal has", 4)


def test_a_seal_without_its_log_cannot_be_placed(site):
    [lost] = site.lose("keywords")
    adopted = site.logged(*ADOPT).seal
    site.read("verify", "--seal", f"{lost} {adopted}").failed('with the "Run:" lines', 4)


def test_a_journal_that_was_begun_anew_has_lost_no_runs(site):
    journals.delete(site.journal)
    site.logged(*ADOPT)
    site.logged("keywords")
    assert site.read("verify", *site.logs()).exit_code == 4


def test_adopting_a_new_address_excuses_no_seal(site, tmp_path_factory):
    other = Site(tmp_path_factory.mktemp("other"))
    other.clock = site.clock
    foreign = other.logged("keywords").seal
    site.settings["imaging"]["url"] += "moved/"
    site.logged(*ADOPT)

    site.read("verify", *site.logs(), *other.logs()).failed(foreign, exit_code=4)
