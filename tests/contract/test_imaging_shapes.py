"""Each shape of API, alone and all together, gives the default dialect's calls and marks."""

import json

import pytest

from adapters.sandbox.backlog import generate
from tests.imaging_shapes import KEY, SHAPES, dress
from tests.site import Site


def work_done(site):
    for command in ("check", "keywords", "retention"):
        site.run(command).ok()
    calls = [call.fields for call in site.onbase.updates]
    marks = site.imaging.marks, site.imaging.retention_marks
    return calls, site.documents(), site.archived, marks, site.imaging.records


def contents():
    backlog = generate(records=24, claims=120, seed=3)
    backlog.unknown_persons.append(next(filter(None, (r["PersonId"] for r in backlog.records))))
    return backlog


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("default"), contents()) as site:
        work = work_done(site)
    assert len(site.onbase.updates) > 10
    assert 10 < len(site.imaging.marks) < 24  # the rest were cleared
    assert len(site.retained) == 120
    return work


@pytest.fixture
def site(start_site, monkeypatch):
    monkeypatch.setenv("IMAGING_KEY", KEY)
    return start_site(contents())


@pytest.mark.parametrize(
    "names", [*([name] for name in SHAPES), list(SHAPES)], ids=[*SHAPES, "all"]
)
def test_a_shape_gives_the_same_calls_and_marks(site, default, names):
    site.settings["imaging"] |= dress(site, names)
    assert work_done(site) == default


def test_variables_alone_can_describe_every_shape(site, default, monkeypatch):
    def export(variable, value):
        if isinstance(value, dict) and not variable.endswith(("BODY", "EACH")):
            for name, inner in value.items():
                export(f"{variable}__{name.upper()}", inner)
        else:
            monkeypatch.setenv(variable, value if isinstance(value, str) else json.dumps(value))

    export("ONBASE_SYNC_IMAGING", dress(site, SHAPES))
    assert work_done(site) == default


def test_a_variable_for_one_key_keeps_the_files_path(site, default, monkeypatch):
    dress(site, ["a clearing that counts"])
    site.settings["imaging"]["routes"] = {"clear": "Syncs/ClearInvalid"}
    monkeypatch.setenv("ONBASE_SYNC_IMAGING__ROUTES__CLEAR__METHOD", "get")
    monkeypatch.setenv("ONBASE_SYNC_IMAGING__ROUTES__CLEAR__ITEMS", "False")
    assert work_done(site) == default


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("a field of records", "Set imaging.fields.record.Id"),
        ("a field of updates", "set imaging.fields.update.ClaimNumber"),
        ("a value envelope", 'Set imaging.routes.unprocessed.items = "value"'),
        ("a Result envelope", 'Set imaging.routes.retention_list.items = "Result"'),
        ("a field of claims", "set imaging.fields.claim.ClaimNumber"),
        ("nested fields", "set imaging.fields.record.NewValue"),
        ("nulls left out", "set imaging.omits_nulls = true"),
        ("a listing that is a search", "Check imaging.url and imaging.routes.retention_list"),
        ("a key in a header", "Check [imaging.auth]"),
    ],
)
def test_without_its_settings_check_names_them(site, name, remedy):
    dress(site, [name])
    assert remedy in site.run("check").failed("failed").stdout
