"""Steps about a period's evidence: exports by date, and the report."""

import re
from datetime import UTC, datetime, timedelta
from itertools import chain

import openpyxl
from pytest_bdd import given, then, when

from tests import fakes
from tests.steps.audit import export
from tests.steps.language import (
    expect,
    mismatch,
    phrase,
    shown,
)

MONTHS = {"February": ("02-01", "02-28"), "March": ("03-01", "03-31"), "April": ("04-01", "04-30")}
MONTH = f"(?P<month>{'|'.join(MONTHS)})"


def dates_of(month):
    since, until = MONTHS[month]
    return "--since", f"2025-{since}", "--until", f"2025-{until}"


def set_clock(world, time):
    world.clock.error_s += (time.replace(tzinfo=UTC) - world.clock.now()).total_seconds()


@given(**phrase(r"it is (?P<time>\d{4}-.+)", time=datetime.fromisoformat))
@when(**phrase(r"it is (?P<time>\d{4}-.+)", time=datetime.fromisoformat))
def _(world, time):
    set_clock(world, time)


@given("the job crashes just after Imaging clears")
def _(world):
    world.faults.add("after clear", fakes.crash)


@when(**phrase(f"the auditor exports {MONTH}"), target_fixture="evidence")
def _(world, month):
    return export(world, *dates_of(month))


@when(**phrase(rf"the auditor samples (?P<size>\d+) from {MONTH}"), target_fixture="evidence")
def _(world, month, size):
    return export(world, *dates_of(month), "--sample", size, "--seed", 7)


@when(
    **phrase(
        "the auditor asks for an? (?P<what>export|report) of the journal(?P<log>, with its log)?"
    )
)
def _(world, what, log):
    (world.folder / "job.log").write_text(world.job_outcome.stdout)
    options = ("--log", world.folder / "job.log") if log else ()
    world.outcome = world.read(what, "--output", world.folder / "evidence.xlsx", *options)


@then("no file is written")
def _(world):
    expect([*world.folder.glob("*.xlsx"), *world.folder.glob(".export*")], [])


@when(**phrase(f"the auditor reports on {MONTH}"), target_fixture="workbook")
def _(world, month):
    file = world.folder / "report.xlsx"
    world.outcome = world.read("report", "--output", file, *dates_of(month)).ok()
    return openpyxl.load_workbook(file)


def table_of(workbook, title):
    """Its rows, as dictionaries of text. Times are to the nearest minute."""
    lines = [[_text(cell) for cell in row] for sheet in workbook for row in (*sheet.values, ())]
    below = lines[[line[:1] == [title] and not any(line[1:]) for line in lines].index(True) + 1 :]
    heading, *rows = below[next(n for n, line in enumerate(below) if any(line[1:])) :]
    rows = rows[: [any(row) for row in rows].index(False)]
    return [dict(zip(heading, row, strict=True)) for row in rows if row[0] != "None."]


def _text(cell):
    if isinstance(cell, datetime):
        return f"{cell + timedelta(seconds=30):%Y-%m-%d %H:%M}"
    return "" if cell is None else str(cell)


@then(**phrase('the report\'s table "(?P<title>.+)" is:'))
def _(workbook, title, datatable):
    """In a cell, "..." stands for any text."""
    (columns, *expected), rows = datatable, table_of(workbook, title)
    found = [[row[column] for column in columns] for row in rows]
    if len(found) != len(expected) or not all(map(_fits, chain(*found), chain(*expected))):
        mismatch(shown(expected), "\n".join(map(shown, found)))


def _fits(cell, pattern):
    return re.fullmatch(".*".join(map(re.escape, pattern.split("..."))), cell)


@then(**phrase('the report\'s table "(?P<title>.+)" is empty'))
def _(workbook, title):
    expect(table_of(workbook, title), [])
