"""Real processes whose standard streams are closed, full or gone."""

import os
import subprocess
import sys
import threading

import pytest

import bootstrap
from tests.program import write_settings
from tests.site import backlog, is_post

JOBS = (["keywords"], ["retention", "--approve", "2"])
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell or terminal")


@pytest.fixture(autouse=True)
def _buffered_as_by_default(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def command(site, *arguments):
    settings = write_settings(site.journal.with_name("streams.toml"), site.settings)
    return [sys.executable, bootstrap.__file__, *arguments, "--config", str(settings)]


def redirected(site, redirection, *arguments):
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *command(site, *arguments)]
    return subprocess.run(shell, capture_output=True, text=True)


@posix_only
@pytest.mark.parametrize("redirection", [">&-", "2>&-", "<&- >&- 2>&-", ">/dev/full 2>/dev/full"])
def test_both_jobs_work_with_nowhere_to_log(start_site, redirection):
    site = start_site(backlog(records=2, claims=2))

    exits = [redirected(site, redirection, *job).returncode for job in JOBS]

    assert (exits, site.imaging.marks, site.retained) == ([0, 0], [1, 2], [1, 2])
    site.run("verify").ok()


@posix_only
def test_a_failure_keeps_its_exit_code_with_stderr_closed(start_site):
    site = start_site(backlog(records=1))
    site.fault_on.add("7000001A")

    done = redirected(site, "2>&-", "keywords")

    assert (done.returncode, "Error:" in done.stdout) == (5, False)


@posix_only
def test_a_result_that_cannot_be_written_is_an_error(start_site):
    done = redirected(start_site(backlog()), ">/dev/full", "rules")
    assert done.returncode == 5
    assert done.stderr == "Error: the output cannot be written: No space left on device.\n"


@pytest.mark.parametrize("arguments", [["rules"], ["--version"]], ids=["long", "short"])
def test_a_reader_that_leaves_is_no_cause_for_a_message(start_site, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        done = subprocess.run(
            command(start_site(backlog()), *arguments), stdout=pipe, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (5, b"")


@posix_only
def test_a_job_outlives_the_terminal_of_its_progress_bar(start_site, monkeypatch):
    site, (window, terminal) = start_site(backlog(records=3)), os.openpty()
    monkeypatch.setenv("TERM", "xterm")
    once = threading.Lock()

    def close_the_window(request, app):
        if once.acquire(blocking=False):
            os.close(window)
        return app(request)

    site.intercept("OnBase", close_the_window, is_post)
    with os.fdopen(terminal) as screen:
        done = subprocess.run(command(site, "keywords"), stdout=screen, stderr=screen)

    assert (done.returncode, site.imaging.marks) == (0, [1, 2, 3])
