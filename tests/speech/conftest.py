import pytest

from cape_model import Config
from cape_model.speech.whisper import Recogniser


@pytest.fixture(scope="package")
def recogniser():
    return Recogniser(Config().speech)
