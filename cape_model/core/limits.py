"""The sizes beyond which input is refused."""

from cape_model.core.errors import CapeError

MAX_MEGAPIXELS = 64
MAX_TRANSCRIPT_CHARACTERS = 1000
MAX_WAITING_TRANSCRIPTS = 32
MAX_UNREAD_CALLS = 1000
MAX_LABEL_FILE_MEGABYTES = 1200
MAX_MESSAGE_MEGABYTES = 512
MAX_LINE_MEGABYTES = 16
MAX_SETTINGS_MEGABYTES = 1
MAX_YAML_VALUES = 100_000
MAX_NESTING = 100
MAX_NAME_CHARACTERS = 100
MAX_PICTURES_OF_A_THING = 12


def check_image_size(width: int, height: int) -> None:
    """Refuse an image by its size alone, before memory is spent on its pixels."""
    if width < 1 or height < 1:
        raise CapeError(f"the image is empty ({width}x{height})")
    if width * height > MAX_MEGAPIXELS * 1_000_000:
        raise CapeError(f"{width}x{height} is over the limit of {MAX_MEGAPIXELS} megapixels")


def transcript_refusal(text: str) -> str:
    """Say why a text is too long to be read, if it is."""
    if len(text) <= MAX_TRANSCRIPT_CHARACTERS:
        return ""
    return f"{len(text)} characters is over the limit of {MAX_TRANSCRIPT_CHARACTERS}"
