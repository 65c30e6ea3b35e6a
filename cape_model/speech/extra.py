"""Says what to install, where speech is asked of a base installation."""

from importlib.util import find_spec

from cape_model.core.errors import CapeError

_MODULES = ("faster_whisper", "silero_vad", "sounddevice")


def is_installed() -> bool:
    """Say whether the extra `[speech]` is there."""
    return all(map(find_spec, _MODULES))


def require() -> None:
    """Raise `CapeError` unless it is."""
    if not is_installed():
        raise CapeError("speech needs an extra: in cape_ros's folder, run pip install '.[speech]'")
