"""A whole errand as a behaviour tree: wait for a request, ask, look, drive there, obey "stop".

    errand (parallel)
    ├── not stopped      fails on "stop" or a prohibition, which cancels the running goal
    ├── speak            referent_speech -> say
    ├── look             referent_look_at -> look_at
    └── fetch (sequence)
        ├── find_referent    waits for a request, asks back, and waits for the head
        └── navigate_to_pose

It needs py_trees and nav2_msgs. Start the nodes with `depth_topic:=... target_frame:=base_link`.
"""

import math
from collections.abc import Callable
from typing import Any

import rclpy
from action_msgs.msg import GoalStatus
from cape_ros.action import FindReferent
from cape_ros.msg import Referent, Referents
from geometry_msgs.msg import PointStamped
from nav2_msgs.action import NavigateToPose
from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel, Sequence
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.task import Future
from std_msgs.msg import String

REACH = 0.6  # Metres from the object at which the base stops.
OFFSET = 10000  # Nav2 keeps the error codes below this for its own servers.


class Action(Behaviour):
    """Sends the goal that `make_goal` gives, and cancels it if the tree moves on."""

    def __init__(self, node: Node, kind: type, name: str, make_goal: Callable[[], Any]) -> None:
        super().__init__(name)
        self.client, self.make_goal = ActionClient(node, kind, name), make_goal
        self.initialise()

    def initialise(self) -> None:
        self.sent = self.ended = self.result = None

    def update(self) -> Status:
        if self.sent is None:
            if (goal := self.make_goal()) is None:
                return Status.FAILURE
            if self.client.server_is_ready():
                self.sent = self.client.send_goal_async(goal)
        elif self.ended is None and self.sent.done():
            if not self.sent.result().accepted:
                return Status.FAILURE
            self.ended = self.sent.result().get_result_async()
        elif self.ended is not None and self.ended.done():
            self.result = self.ended.result().result
            has_succeeded = self.ended.result().status == GoalStatus.STATUS_SUCCEEDED
            return Status.SUCCESS if has_succeeded else Status.FAILURE
        return Status.RUNNING

    def terminate(self, new_status: Status) -> None:
        if self.status == Status.RUNNING and new_status == Status.INVALID and self.sent is not None:
            if self.sent.done():
                self.cancel(self.sent)
            else:
                self.sent.add_done_callback(self.cancel)

    def cancel(self, sent: Future) -> None:
        if sent.result().accepted:
            sent.result().cancel_goal_async()


class Relay(Behaviour):
    """Passes a topic on. Put your own synthesiser's or head's action in its place."""

    def __init__(self, node: Node, name: str, kind: type, source: str, sink: str) -> None:
        super().__init__(name)
        publish = node.create_publisher(kind, sink, 10).publish
        node.create_subscription(kind, source, publish, 10)

    def update(self) -> Status:
        return Status.RUNNING


class NotStopped(Behaviour):
    def __init__(self, node: Node) -> None:
        super().__init__("not stopped")
        self.is_stopped = False
        node.create_subscription(Referents, "referents", self.on_referents, 10)

    def on_referents(self, answer: Referents) -> None:
        self.is_stopped |= answer.act in (Referents.ACT_CANCEL, Referents.ACT_PROHIBITION)

    def update(self) -> Status:
        return Status.FAILURE if self.is_stopped else Status.RUNNING


class Errand:
    def __init__(self, node: Node) -> None:
        self.node, self.guard = node, NotStopped(node)
        self.find = Action(
            node, FindReferent, "find_referent", lambda: FindReferent.Goal(timeout=0.0)
        )
        self.drive = Action(node, NavigateToPose, "navigate_to_pose", self.goal_before_the_thing)
        fetch = Sequence("fetch", memory=True, children=[self.find, self.drive])
        speak = Relay(node, "speak", String, "referent_speech", "say")
        look = Relay(node, "look", PointStamped, "referent_look_at", "look_at")
        policy = ParallelPolicy.SuccessOnSelected([fetch])
        self.root = Parallel("errand", policy, children=[self.guard, speak, look, fetch])

    def run(self, executor: Any) -> int:
        """Do one errand. Returns 0, or an error code that fits in among Nav2's."""
        self.guard.is_stopped = False
        self.find.initialise()
        self.drive.initialise()
        self.root.tick_once()
        while self.root.status == Status.RUNNING:
            executor.spin_once(timeout_sec=0.1)
            self.root.tick_once()
        return 0 if self.root.status == Status.SUCCESS else self.error_code()

    def error_code(self) -> int:
        if self.guard.is_stopped:
            return OFFSET + FindReferent.Result.CALLED_OFF
        if self.find.result is not None and self.find.result.error_code:
            return OFFSET + self.find.result.error_code
        # Humble's NavigateToPose has no error code.
        return getattr(self.drive.result, "error_code", 0) or OFFSET + FindReferent.Result.FAILED

    def goal_before_the_thing(self) -> Any:
        referents = self.find.result.referents.referents
        target = next((r for r in referents if r.role == Referent.ROLE_TARGET), None)
        if not (target and target.has_position):
            return None
        goal, at = NavigateToPose.Goal(), target.position
        heading, way = math.atan2(at.y, at.x), max(math.hypot(at.x, at.y) - REACH, 0.0)
        goal.pose.header, pose = target.header, goal.pose.pose
        pose.position.x, pose.position.y = way * math.cos(heading), way * math.sin(heading)
        pose.orientation.z, pose.orientation.w = math.sin(heading / 2), math.cos(heading / 2)
        return goal


if __name__ == "__main__":
    rclpy.init()
    errand, executor = Errand(rclpy.create_node("errand_tree")), rclpy.get_global_executor()
    executor.add_node(errand.node)
    while rclpy.ok():
        errand.node.get_logger().info(f"The errand ended with code {errand.run(executor)}")
