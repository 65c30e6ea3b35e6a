"""The settings of questions and replies."""

from pydantic import Field

from cape_model.config.section import Section


class DialogueConfig(Section):
    """For how long a transcript can be a reply."""

    reply_time: float = Field(
        default=20.0,
        ge=0,
        le=600,
        description="Seconds from a request to the reply to its question.",
    )
    it_time: float = Field(
        default=60.0,
        ge=0,
        le=3600,
        description='Seconds for which "it" means the thing that was last spoken of.',
    )
    correction_time: float = Field(
        default=10.0,
        ge=0,
        le=600,
        description="Seconds from any other answered request to its correction.",
    )
