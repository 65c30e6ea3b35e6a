import pytest

from cape_model import Config
from cape_model.language.loading import load_parser


@pytest.fixture(scope="session")
def parser():
    return load_parser(Config())
