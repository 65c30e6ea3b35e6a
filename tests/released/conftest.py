import pytest

from tests.released import weights
from tests.released.interface import DATA


@pytest.fixture(scope="session")
def paper_run(tmp_path_factory):
    return weights.filled(DATA / "paper/tuned", tmp_path_factory.mktemp("released") / "run")
