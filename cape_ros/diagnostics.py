"""A node's line on `/diagnostics`."""

import time
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from cape_ros.node import CapeNode
from cape_ros.subscriber import MatchingSubscriber


class Diagnostics:
    """Once a second while the node is active: input rates, `values`, and what is degraded."""

    def __init__(
        self,
        node: CapeNode,
        inputs: dict[str, MatchingSubscriber],
        report: Callable[[], tuple[dict[str, str], list[str]]],
    ) -> None:
        self._node, self._inputs, self._report = node, inputs, report
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._since, self._counts = time.monotonic(), dict.fromkeys(inputs, 0)
        node.while_active.callback(node.destroy_publisher, self._publisher)
        node.every(1.0, self._publish)

    def _publish(self) -> None:
        values, problems = self._report()
        now = time.monotonic()
        for name, source in self._inputs.items():
            rate = (source.received - self._counts[name]) / (now - self._since)
            values[f"{name} rate (Hz)"] = f"{rate:.1f}"
            self._counts[name] = source.received
            problems += filter(None, [source.problem])
        self._since = now
        status = DiagnosticStatus(
            name=self._node.get_fully_qualified_name(),
            hardware_id="cape_ros",
            level=DiagnosticStatus.WARN if problems else DiagnosticStatus.OK,
            message="; ".join(problems) or "OK",
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)
