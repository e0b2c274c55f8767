"""The sandbox's backlog: made up from a seed, or read from the user's file."""

import json

import pytest

from adapters.sandbox.backlog import generate, load
from tests.program import invoke
from tests.site import listed


def test_a_seed_gives_one_backlog():
    assert generate(40, 5, seed=3) == generate(40, 5, seed=3) != generate(40, 5, seed=4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_backlog_is_served(start_site, tmp_path, encoding):
    file = tmp_path / "mine.json"
    file.write_text(json.dumps([listed(7, NewValue="García")], ensure_ascii=False), encoding)
    site = start_site(load(file))

    site.run("keywords").ok()

    assert [keywords["ADJUSTER"] for keywords in site.documents().values()] == ["GARCÍA"] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[{", "line 1"),
        ('{"record": []}', '"record"'),
        ('[{"Id": 1}, {}]', "entry 2"),
        ("7", "must hold"),
    ],
)
def test_a_bad_backlog_is_named(tmp_path, text, cause):
    (tmp_path / "mine.json").write_text(text)
    invoke("sandbox", "--dir", tmp_path, "--backlog", tmp_path / "mine.json").failed(cause)


def test_the_sandbox_leaves_someone_elses_settings_alone(tmp_path):
    (tmp_path / "settings.toml").write_text("# production")
    invoke("sandbox", "--dir", tmp_path).failed("left alone")
    assert (tmp_path / "settings.toml").read_text() == "# production"
