"""Starts the pose, referent and overlay nodes."""

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import FindPackageShare

# An argument that is left empty keeps the value that `config` gives it.
SETTINGS = {
    "image_topic": "The camera: Image or CompressedImage.",
    "transcript_topic": "What was said.",
    "depth_topic": "Depth, for 3D positions.",
    "camera_info_topic": "The colour camera's CameraInfo.",
    "robot_names": "What people call the robot, separated by commas.",
    "target_frame": "The TF frame for positions.",
    "objects": "The folder of taught objects.",
    "checkpoint": "A training run's folder or hub id.",
    "ensemble": "auto, both_lines, confidence_only, clip_top1, clip_top2, clip_fusion or cape.",
    "device": "auto, cpu, cuda or cuda:N.",
}


def nodes(context: LaunchContext) -> list[Node]:
    parameters = {
        name: ParameterValue(LaunchConfiguration(name), value_type=str)
        for name in ("config", *SETTINGS)
        if LaunchConfiguration(name).perform(context)
    }
    parameters["use_sim_time"] = ParameterValue(
        LaunchConfiguration("use_sim_time"), value_type=bool
    )
    return [
        Node(
            package="cape_ros",
            executable=executable,
            namespace=LaunchConfiguration("namespace"),
            parameters=[parameters],
            output="screen",
            # The others start again if they die. The referent node's failure to load a model
            # would only repeat, so it ends the launch.
            respawn=executable != "referent_node",
            respawn_delay=2.0,
            on_exit=Shutdown() if executable == "referent_node" else None,
        )
        for executable in ("pose_node", "referent_node", "overlay_node")
    ]


def generate_launch_description() -> LaunchDescription:
    shipped = PathJoinSubstitution([FindPackageShare("cape_ros"), "config", "default.yaml"])
    return LaunchDescription(
        [
            DeclareLaunchArgument("config", default_value=shipped, description="A YAML file."),
            *(
                DeclareLaunchArgument(
                    name, default_value="", description=f"{text} Default: config's."
                )
                for name, text in SETTINGS.items()
            ),
            DeclareLaunchArgument("namespace", default_value="", description="For all topics."),
            DeclareLaunchArgument("use_sim_time", default_value="false", description="Use /clock."),
            OpaqueFunction(function=nodes),
        ]
    )
