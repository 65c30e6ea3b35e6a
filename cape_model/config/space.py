"""The settings of positions, masks and tracks."""

from pydantic import Field

from cape_model.config.section import Section


class SpaceConfig(Section):
    """The referent's own pixels, and its place."""

    outline: bool = Field(
        default=False, description="Whether an answer has the referent's outline."
    )
