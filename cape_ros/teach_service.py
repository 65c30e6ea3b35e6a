"""The `teach_object` service."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cape_ros.srv as srv
from cape_model.core.errors import CapeError, first_line
from cape_model.dialogue.naming import name_referent
from cape_model.pipeline.answerer import Answerer
from cape_ros import topics
from cape_ros.node import CapeNode

_log = logging.getLogger(__name__)


class TeachService:
    """Teaches on a thread of its own, since the first time loads a model."""

    def __init__(self, node: CapeNode, answerer: Callable[[], Answerer | None]) -> None:
        self._node, self._answerer, self._thread = node, answerer, ThreadPoolExecutor(1)
        node.calls.serve(srv.TeachObject, topics.TEACH_OBJECT, self._on_call)

    async def _on_call(self, call: Any, response: Any) -> Any:
        done = self._node.calls.future()
        self._thread.submit(self._teach, call, response).add_done_callback(done.set_result)
        await done
        return response

    def _teach(self, call: Any, response: Any) -> None:
        try:
            if (answerer := self._answerer()) is None:
                raise CapeError("the node is not active")
            thing = name_referent(
                answerer.conversation, answerer.resolver.things, call.name, call.id
            )
            response.success, response.pictures = True, len(thing.pictures)
        except Exception as error:  # A full disk, say. The caller is owed a response.
            response.detail = first_line(error)
            _log.warning("Could not teach %r: %s", call.name, response.detail)
