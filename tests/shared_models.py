"""Loads each default network once for the whole run, however many resolvers the tests make.

A test of loading itself is marked `own_models`. The runtime is imported late, because --quick
must first cut the hub off.
"""

import gc
from pathlib import Path
from pkgutil import resolve_name

import pytest

from cape_model.config import DEFAULT_SCORER

_NETWORKS = (  # Where each is looked up as a resolver loads.
    "cape_model.proposers.detr.Detr",
    "cape_model.proposers.detr.Vocabulary",
    "cape_model.proposers.owl.Owl",
    "cape_model.models.siglip_scorer.Siglip",
    "cape_model.language.encoder.Encoder",
)
_loaded = {}


def pytest_configure(config):
    config.addinivalue_line("markers", "own_models: loads its networks itself")


def pytest_collection_finish():
    gc.freeze()  # Each new resolver collects garbage, and would walk all that is imported.


def _is_a_tests_own(model):
    from cape_model.runtime.short_model import folder_of

    return Path(model).is_absolute() and Path(model) != folder_of(DEFAULT_SCORER)


def _once(name, load):
    from cape_model.runtime.base import Runtime

    def load_once(*arguments, **options):
        model, *more, runtime = arguments if arguments[1:] else (None, None)
        if options or not isinstance(runtime, Runtime) or _is_a_tests_own(model):
            return load(*arguments, **options)  # A folder of a test's own may change.
        key = name, model, repr(more), runtime.device, runtime.speed.model_dump_json()
        if key not in _loaded:
            _loaded[key] = load(*arguments)
        return _loaded[key]

    return load_once


@pytest.fixture(scope="session", autouse=True)
def _shared_networks():
    originals = {name: resolve_name(name) for name in _NETWORKS}
    with pytest.MonkeyPatch.context() as patch:
        for name, load in originals.items():
            patch.setattr(name, _once(name, load))
        yield originals


@pytest.fixture(autouse=True)
def _own_networks(request, monkeypatch, _shared_networks):
    if request.node.get_closest_marker("own_models"):
        for name, load in _shared_networks.items():
            monkeypatch.setattr(name, load)
