"""Referents as RViz markers."""

from typing import Any

from geometry_msgs.msg import Point, Vector3
from rclpy.duration import Duration
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from cape_model.core.answer import Status

_GREEN, _AMBER, _BLUE = (0.17, 1.0, 0.42), (1.0, 0.77, 0.0), (0.0, 0.72, 1.0)
_GREY = (0.8, 0.8, 0.8)
_RAY_LENGTH = 3.0
_SECONDS = 15
_THINNEST = 0.02


def markers_of(answer: Any) -> MarkerArray:
    """Draw a `Referents`: each one's cuboid or spot, its rival if it is unsure, and its ray."""
    markers = [Marker(header=answer.header, action=Marker.DELETEALL)]

    def add(header: Header, kind: int, scale: Any, rgb: Any, alpha: float = 1.0) -> Marker:
        marker = Marker(header=header, ns="referent", id=len(markers), type=kind)
        marker.scale = Vector3(**dict(zip("xyz", scale, strict=True)))
        marker.color = ColorRGBA(**dict(zip("rgb", rgb, strict=True)), a=alpha)
        marker.lifetime = Duration(seconds=_SECONDS).to_msg()
        markers.append(marker)
        return marker

    def add_box(header: Header, size: Vector3, rgb: Any, candidate: Any, at: Point) -> Marker:
        cube = add(header, Marker.CUBE, _drawable(size), rgb, 0.5)
        label = add(header, Marker.TEXT_VIEW_FACING, (0.0, 0.0, 0.06), rgb)
        is_optical = header.frame_id == referent.camera_frame
        y, z = (at.y - size.y, at.z) if is_optical else (at.y, at.z + max(_drawable(size)))
        cube.pose.position, label.pose.position = at, Point(x=at.x, y=y, z=z)
        label.text = candidate.label
        return cube

    for referent in answer.referents:
        header, is_sure = referent.header, referent.status == Status.RESOLVED
        is_asked_for = referent.role != referent.ROLE_MENTIONED
        colour = _GREY if not is_asked_for else _GREEN if is_sure else _AMBER
        in_camera = [*referent.alternatives[: referent.status == Status.AMBIGUOUS]]
        if referent.has_cuboid:
            pose = referent.cuboid_pose
            cube = add_box(header, referent.cuboid_size, colour, referent.candidate, pose.position)
            cube.pose.orientation = pose.orientation
        elif referent.has_position:
            spot = add(header, Marker.SPHERE, _drawable(referent.position_stddev, 4), colour, 0.5)
            spot.pose.position = referent.position
        else:
            in_camera.insert(0, referent.candidate)
        camera = Header(stamp=header.stamp, frame_id=referent.camera_frame)
        for candidate in filter(lambda c: c.has_position, in_camera):
            add_box(camera, candidate.size, colour, candidate, candidate.position)
        if referent.has_ray:
            start, step = referent.ray_origin, referent.ray_direction
            end = Point(**{a: getattr(start, a) + _RAY_LENGTH * getattr(step, a) for a in "xyz"})
            add(header, Marker.ARROW, (0.01, 0.03, 0.05), _BLUE).points = [start, end]
    return MarkerArray(markers=markers)


def _drawable(size: Vector3, factor: float = 1.0) -> list[float]:
    return [max(factor * side, _THINNEST) for side in (size.x, size.y, size.z)]
