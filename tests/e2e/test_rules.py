"""The `rules` command, and how it reads the feature files."""

import re

import pytest

import bootstrap
from adapters.rulebook import read_rules
from application.audit.rulebook import Passage
from application.errors import SyncError
from tests.program import invoke

BOOK = read_rules(bootstrap.FEATURES)


def listed(*words):
    return re.findall(r"^  (\S+) ", invoke("rules", *words).ok().stdout, re.MULTILINE)


def test_alone_it_gives_one_line_for_each_rule_with_the_specifications_first():
    lines = invoke("rules").ok().lines
    headings = [line.partition(".")[0] for line in lines[:-1] if line[:1].isalpha()]
    assert headings == ["Specified", "Reconstructed", "Inferred", "Departure", "Addition"]
    assert "  DEP-001      The reply to an asynchronous call is read" in lines
    assert listed() == [rule.id for rule in BOOK]
    assert listed().index("OP-OB3P-001") < listed().index("BR-OB3P-001")


def test_an_id_in_any_letter_case_shows_the_statement_and_the_examples():
    lines = invoke("rules", " op-004 ").ok().lines
    assert lines[0].startswith("OP-004: ")
    assert "    | The prior and new values are equal      | skipped       | BR-OBKS-005 |" in lines
    assert "  When the keyword job runs" in lines
    assert any(line.startswith("    | counting | documents |") for line in lines)


@pytest.mark.parametrize(
    ("words", "rule_id"),
    [
        (["Legal", "HOLD"], "DEP-012"),
        (["legal  hold"], "DEP-012"),
        (["ditto marks"], "OPS-017"),  # only in a list of the statement
        (["weißmann"], "INF-008"),  # only in a table of examples
        (["BR-WIN"], "BR-WIN-003"),
    ],
)
def test_other_text_lists_the_rules_that_mention_it(words, rule_id):
    assert rule_id in listed(*words)
    assert "BR-OBKS-001" not in listed(*words)


def test_the_name_of_a_basis_lists_just_the_rules_that_have_it():
    departures = listed("Departure")
    assert {"DEP-001", "OPS-013"} <= set(departures)
    assert not {"BR-OBKS-004", "OPS-009", "AUD-001"} & set(departures)


def test_text_that_no_rule_mentions_is_an_error():
    invoke("rules", "DEP-999").failed('no rule mentions "DEP-999"', exit_code=1)


def read(folder, content):
    (folder / "audit").mkdir()
    (folder / "audit" / "rule.feature").write_bytes(content)
    return read_rules(folder)


def test_a_statement_keeps_its_paragraphs_lists_and_tables(tmp_path):
    text = (
        "@AUD-900\nFeature: T\n  One\n  two.\n\n  - a\n    b\n  - c\n\n  | x | y |\n  | 1 |   |\n"
    )
    [rule] = read(tmp_path, text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert rule.statement == (
        Passage(paragraph="One two."),
        Passage(bullets=("a b", "c")),
        Passage(table=(("x", "y"), ("1", ""))),
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "exactly one rule id"),
        (b"@AUD-900\nFeature: Garc\xeda", "saved as UTF-8"),
        (b"@AUD-900\nFeature: T\nScenario: S\nGiven a\nGivn b", r"not valid Gherkin.*\(5:1\)"),
        (b"@AUD-900\nFeature: T\nScenario: S\nScenario: S", 'two scenarios titled "S"'),
    ],
)
def test_a_mistake_in_a_feature_file_is_named(tmp_path, content, cause):
    with pytest.raises(SyncError, match=f"rule.feature .*{cause}"):
        read(tmp_path, content)
