"""Turns each sure answer into a goal to drive to and a cloud for a grasp planner.

The head is sent where a point leads out of the picture, and otherwise follows the object.
"Stop", "wait" and any prohibition cancel the drive.
Start the nodes with `depth_topic:=... target_frame:=base_link`.
"""

import math

import rclpy
from action_msgs.srv import CancelGoal
from cape_ros.msg import Referent, Referents, ReferentTrack
from geometry_msgs.msg import PointStamped, PoseStamped
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2

REACH = 0.6  # Metres from the object at which the base stops.


class FetchClient(Node):
    def __init__(self, **options: object) -> None:
        super().__init__("fetch_client", **options)
        self.goals = self.create_publisher(PoseStamped, "goal_pose", 10)
        self.clouds = self.create_publisher(PointCloud2, "grasp_planner/cloud", 10)
        self.gaze = self.create_publisher(PointStamped, "look_at", 10)
        # Nav2 turns each goal_pose into a goal of this action.
        self.brake = self.create_client(CancelGoal, "navigate_to_pose/_action/cancel_goal")
        self.create_subscription(Referents, "referents", self.on_referents, 10)
        self.create_subscription(PointCloud2, "referent_cloud", self.clouds.publish, 10)
        self.create_subscription(ReferentTrack, "referent_track", self.on_track, 10)
        self.create_subscription(PointStamped, "referent_look_at", self.on_look_at, 10)
        self.is_searching = False

    def on_referents(self, answer: Referents) -> None:
        if answer.referents or answer.act == Referents.ACT_CANCEL:
            self.is_searching = False
        if answer.act in (Referents.ACT_CANCEL, Referents.ACT_PROHIBITION):
            self.get_logger().info(f"Stopping: {answer.transcript}")
            self.brake.call_async(CancelGoal.Request())  # With no id, it cancels every goal.
            return
        target = next((r for r in answer.referents if r.role == Referent.ROLE_TARGET), None)
        if not target or target.status != Referent.RESOLVED or not target.has_position:
            self.get_logger().info(f"Staying put: {answer.question or answer.detail}")
            return
        # The header says where base_link was when the image was taken, so keep it.
        goal, at = PoseStamped(header=target.header), target.position
        heading, way = math.atan2(at.y, at.x), max(math.hypot(at.x, at.y) - REACH, 0.0)
        goal.pose.position.x = way * math.cos(heading)
        goal.pose.position.y = way * math.sin(heading)
        goal.pose.orientation.z = math.sin(heading / 2)
        goal.pose.orientation.w = math.cos(heading / 2)
        self.goals.publish(goal)

    def on_look_at(self, place: PointStamped) -> None:
        self.is_searching = True  # The last object's track must not pull the head back.
        self.gaze.publish(place)

    def on_track(self, track: ReferentTrack) -> None:
        if track.has_position and not self.is_searching:  # A lost track has none.
            self.gaze.publish(PointStamped(header=track.header, point=track.position))


if __name__ == "__main__":
    rclpy.init()
    rclpy.spin(FetchClient())
