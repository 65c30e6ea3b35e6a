"""An object's pixels and points as ROS messages."""

import array

import numpy as np
from sensor_msgs.msg import Image, PointCloud2, PointField
from std_msgs.msg import Header

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels
from cape_model.space.masks import Mask

_FIELDS = ("x", "y", "z", "rgb")


def mask_message(header: Header, mask: Mask) -> Image:
    """255 on the object, and 0 elsewhere."""
    height, width = mask.shape
    data = array.array("B", (mask * np.uint8(255)).tobytes())
    return Image(header=header, height=height, width=width, encoding="mono8", step=width, data=data)


def cloud_message(header: Header, points: Array, colours: Pixels) -> PointCloud2:
    """PCL's `PointXYZRGB`, from (N, 3) metres and (N, 3) RGB."""
    packed = np.zeros((len(points), len(_FIELDS)), "<f4")
    packed[:, :3] = points
    packed.view(np.uint8)[:, 12:15] = colours[:, ::-1]
    fields = [
        PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
        for index, name in enumerate(_FIELDS)
    ]
    return PointCloud2(
        header=header,
        height=1,
        width=len(points),
        fields=fields,
        point_step=4 * len(_FIELDS),
        row_step=packed.nbytes,
        data=array.array("B", packed.tobytes()),
        is_dense=True,
    )
