"""Whatever is lost, set by hand or dismissed, a repair only ever brings the newest value."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.fake_documents import read_back_settings
from tests.orders import SECURED, record
from tests.world import World, change

CLAIM = "7000001A"
NAMES = st.sampled_from(["LEE", "OKAFOR", "PATEL"])
STEPS = st.one_of(
    st.tuples(st.sampled_from(["applied", "lost", "dismissed"]), NAMES),
    st.tuples(st.sampled_from(["edited", "confirm", "repair", "lost repair"]), st.just("ROE")),
)


@settings(max_examples=25)
@given(st.lists(STEPS, min_size=2, max_size=6))
@example([("lost", "PATEL"), ("confirm", ""), ("dismissed", "LEE")])
@example([("lost", "PATEL"), ("lost repair", ""), ("lost", "OKAFOR"), ("edited", "ROE")])
def test_the_documents_end_with_the_last_word(steps):
    with TemporaryDirectory() as folder:
        world = World(Path(folder))
        world.settings["readback"] = read_back_settings(world.folder)
        journaled = right = "LEE"
        is_edited = False

        def set_by_hand(value):
            for document in world.documents.of(CLAIM):
                document["ADJUSTER"] = [value]

        for record_id, (step, value) in enumerate([("applied", "LEE"), *steps], start=1):
            record = replace(change(record_id, to=value, claim=CLAIM), prior_value=journaled)
            world.documents.lose(CLAIM, int(step.startswith("lost")))
            if step in ("applied", "lost"):
                world.queue(record)
                world.run("keywords").ok()
                is_edited = is_edited and step == "lost"
                journaled, right = value, right if is_edited else value
            elif step == "dismissed":
                world.queue(replace(record, doc_type_group="UNMAPPED"))
                world.run("keywords").failed("custom_queries")
                set_by_hand(value)
                world.run("dismiss", record_id, "--reason", "Set by hand").ok()
                world.run("keywords").ok()
                journaled, right, is_edited = value, value, False
            elif step == "edited":
                set_by_hand(value)
                right, is_edited = value, True
            else:
                assert world.run("confirm", *["--repair"] * ("repair" in step)).exit_code in (0, 4)

        is_by_hand = any(step in ("edited", "dismissed") for step, _ in steps)
        world.documents.lose(CLAIM, 0)
        world.run("confirm", "--repair")
        assert world.documents.shown(CLAIM, "ADJUSTER") == [right] * 2
        world.run("confirm")
        # What is left was changed by hand, so the documents are right as they are.
        for record_id in {p["id"] for p in world.status()["stuck"] if p["kind"] == "record"}:
            assert is_by_hand
            world.run("waive", record_id, "--reason", "Set by hand").ok()
        world.run("confirm").ok()
        assert world.status()["healthy"]
        world.read("replay").ok()


def test_after_the_advised_resend_only_confirm_is_advised(world):
    world.settings["readback"] = read_back_settings(world.folder)
    world.documents.add(2, {SECURED: "Y"}, claim="C1")
    world.documents.lose("C1")
    world.queue(record(1, "C1", "O", SECURED, prior="R"))
    world.run("keywords").ok()
    world.run("confirm", "--repair")
    assert "onbase-sync resend --record 1" in world.status_text()

    world.run("resend", "--record", 1, "--reason", "Lost").ok()
    assert "It has been sent again since" in " ".join(world.status_text().split())
    assert "onbase-sync resend" not in world.status_text()
    world.run("confirm").ok()
    assert world.status()["healthy"]
