"""`pytest tests/steps --other-settings` fails a scenario that depends on a setting unstated."""


def pytest_addoption(parser):
    parser.addoption("--other-settings", action="store_true", help=__doc__)


def pytest_bdd_before_scenario(request):
    if request.config.getoption("--other-settings"):
        world = request.getfixturevalue("world")
        world.settings["retention"] |= {"batch_size": 1, "audit_user": "someone_else"}
        world.settings["keywords"] |= {
            "asynchronous": True,
            "count_documents": False,
            "sleep_ms": 1,
            "custom_queries": "CLAIMS|Other Query~LEGAL|Legal Query",
        }
        world.documents.queries.add("Other Query")
