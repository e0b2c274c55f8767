"""One poison record in a thousand."""

import random

import pytest

from tests.world import change

POISON = 300


@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize("remedy", ["fix", "dismiss"])
def test_keep_going_finishes_all_that_do_not_conflict(world, asynchronous, remedy):
    rng = random.Random(4)
    places = {
        n: (rng.choice(["ADJUSTER", "EXAMINER"]), f"C{rng.randrange(40)}") for n in range(1, 1001)
    }
    for n, (keyword, claim) in places.items():
        world.queue(
            change(n, keyword, to=str(n), claim=claim, dtg="LEGAL" if n == POISON else "CLAIMS")
        )
    world.settings["keywords"]["asynchronous"] = asynchronous
    stuck = [n for n in places if n >= POISON and places[n] == places[POISON]]

    assert world.run("keywords", "--keep-going").exit_code == 5
    assert len(stuck) > 5
    assert world.imaging.marks == [n for n in places if n not in stuck]
    assert [item["id"] for item in world.status()["stuck"]] == stuck

    if remedy == "fix":
        world.settings["keywords"]["custom_queries"] += "~LEGAL|Legal Query"
    else:
        world.run("dismiss", POISON, "--reason", "Not a real group").ok()
    world.run("keywords").ok()

    assert world.imaging.records == {}
    for place in set(places.values()):
        sent = [int(i.value) for i in world.instructions if (i.keyword, i.key.value) == place]
        given_up = POISON if remedy == "dismiss" else None
        assert sent == [n for n in places if places[n] == place and n != given_up]
