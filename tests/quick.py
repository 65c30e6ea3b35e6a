"""`pytest --quick`: the tests that need no downloaded model and no running node.

The hub is offline and its cache empty, so nothing can be downloaded. A test is left out if it
uses one of the fixtures below or is marked `models`, and skipped if it fails for want of the hub.
"""

import os
import tempfile
from pathlib import Path

import pytest

COSTLY_FIXTURES = {"resolver", "tiny_recipe", "floor_replay", "ros"}
_REPORT_A_MISSING_MODEL = ("tests/cli/test_setup.py",)  # `cape doctor` raises no error of the hub.
_NO_HUB = {"LocalEntryNotFoundError", "OfflineModeIsEnabled"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only tests without models and nodes")


def pytest_configure(config):
    config.addinivalue_line("markers", "models: needs a downloaded model; left out of --quick")
    if config.getoption("quick"):
        empty = tempfile.TemporaryDirectory()
        config.add_cleanup(empty.cleanup)
        os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=empty.name)
        from huggingface_hub import constants

        assert empty.name == constants.HF_HUB_CACHE, "the hub was imported before it was cut off"


def pytest_ignore_collect(collection_path, config):
    return (config.getoption("quick") and collection_path == Path(__file__).parent / "ros") or None


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=list(filter(_is_costly, items)))
        items[:] = [item for item in items if not _is_costly(item)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if (
        item.config.getoption("quick")
        and report.failed
        and call.excinfo
        and _wants_the_hub(call.excinfo.value)
    ):
        report.outcome, report.longrepr = "skipped", (__file__, 1, "needs a downloaded model")
    return report


def _is_costly(item):
    is_named = item.get_closest_marker("models") or item.nodeid.startswith(_REPORT_A_MISSING_MODEL)
    return bool(is_named or COSTLY_FIXTURES.intersection(item.fixturenames))


def _wants_the_hub(error):
    while error and type(error).__name__ not in _NO_HUB:
        error = error.__cause__ or error.__context__
    return error is not None
