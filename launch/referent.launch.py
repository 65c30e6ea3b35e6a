"""Starts the pose, referent and overlay nodes, and the speech node if there is sound for it."""

from pathlib import Path

import yaml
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
    "audio_topic": "Sound, for our own recogniser.",
    "microphone": "In place of audio_topic: default, or a device's number or name.",
    "depth_topic": "Depth, for 3D positions.",
    "camera_info_topic": "The colour camera's CameraInfo.",
    "robot_names": "What people call the robot, separated by commas.",
    "target_frame": "The TF frame for positions.",
    "objects": "The folder of taught objects.",
    "checkpoint": "A training run's folder or hub id.",
    "ensemble": "auto, both_lines, confidence_only, clip_top1, clip_top2, clip_fusion or cape.",
    "device": "auto, cpu, cuda or cuda:N.",
}


def has_sound(context: LaunchContext) -> bool:
    try:
        config = dict(
            yaml.safe_load(Path(LaunchConfiguration("config").perform(context)).read_bytes())
        )
    except (OSError, TypeError, ValueError, yaml.YAMLError):
        config = {}  # The nodes say what is wrong with it.
    sources = (
        LaunchConfiguration(name).perform(context) or config.get(name, "")
        for name in ("audio_topic", "microphone")
    )
    return any(
        str(source).strip().lower() not in ("", "none", "false", "off") for source in sources
    )


def nodes(context: LaunchContext) -> list[Node]:
    parameters = {
        name: ParameterValue(LaunchConfiguration(name), value_type=str)
        for name in ("config", *SETTINGS)
        if LaunchConfiguration(name).perform(context)
    }
    for name in ("use_sim_time", "autostart"):
        parameters[name] = ParameterValue(LaunchConfiguration(name), value_type=bool)
    # A failure to load a model would only repeat, so it ends the launch.
    with_models = ["referent_node", "speech_node"] if has_sound(context) else ["referent_node"]
    return [
        Node(
            package="cape_ros",
            executable=executable,
            namespace=LaunchConfiguration("namespace"),
            parameters=[parameters],
            output="screen",
            respawn=executable not in with_models,
            respawn_delay=2.0,
            on_exit=Shutdown() if executable in with_models else None,
        )
        for executable in ("pose_node", "overlay_node", *with_models)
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
            DeclareLaunchArgument(
                "autostart", default_value="true", description="If false, wait for a manager."
            ),
            OpaqueFunction(function=nodes),
        ]
    )
