"""Gives every call and every goal one response, however many come at once."""

import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import Executor
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.task import Future

from cape_model.core.limits import MAX_UNREAD_CALLS

# A service's usual queue holds 10 calls, and DDS drops the older ones without a word.
QOS = QoSProfile(depth=MAX_UNREAD_CALLS)
# Every client receives all clients' responses, usually in a queue of 10, which a burst overruns.
_RESPONSE_GAP = 0.005
_PATIENCE = 5.0  # Seconds that a node which is ending spends on its last responses.
_QUIET = 0.2  # Seconds without a response, after which no more calls are queued.

Handler = Callable[[Any, Any], Awaitable[Any]]


class Calls:
    """The calls that a node's services have taken, and not yet responded to."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._open = 0
        self._last_response = 0.0

    def serve(self, kind: type, name: str, handle: Handler) -> None:
        """Offer a service. Other callbacks go on while `handle` awaits a `future`."""

        async def respond(request: Any, response: Any) -> Any:
            with self.owing_a_response():
                return await handle(request, response)

        group = ReentrantCallbackGroup()
        self._node.create_service(kind, name, respond, qos_profile=QOS, callback_group=group)

    @contextmanager
    def owing_a_response(self) -> Iterator[None]:
        """Keep a node that is ending alive until the block is over."""
        self._open += 1
        try:
            yield
        finally:
            self.pace()
            self._open -= 1

    def pace(self) -> None:
        """Wait until the next response may go out."""
        time.sleep(max(self._last_response + _RESPONSE_GAP - time.monotonic(), 0))
        self._last_response = time.monotonic()

    def future(self) -> Future:
        """Make a future that any thread can complete, and whose waiter goes on at once."""
        future = Future(executor=self._node.executor)
        # The executor sleeps through a result, unless that gives it a callback to run.
        future.add_done_callback(lambda _: None)
        return future

    def finish(self, executor: Executor) -> None:
        """Send the responses that are still owed, once the node has stopped working."""
        self.pace()  # A call or a goal may have arrived, and not yet have been begun.
        deadline = time.monotonic() + _PATIENCE
        while (now := time.monotonic()) < deadline and (
            self._open or now < self._last_response + _QUIET
        ):
            executor.spin_once(timeout_sec=0.05)
