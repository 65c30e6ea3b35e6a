"""Teaching through the service, against the real nodes."""

import pytest

pytest.importorskip("cape_ros.srv", reason="the ROS package is not built; run `make test`")

from cape_ros.srv import TeachObject

from cape_model import Status, read_image
from cape_model.teaching.folder import Folder
from cape_ros import topics
from cape_ros.demo import players
from tests.ros.driving import ask, box_of, call, camera


def test_what_an_answer_found_is_found_again_by_its_new_name(client, data):
    def teach(name, number=0):
        return call(client, TeachObject, topics.TEACH_OBJECT, name=name, id=number)

    photos = [read_image(data / f"pointing/images/felix_floor_02{n}.jpg") for n in (34, 49)]
    photos = [photo[300:] for photo in photos]  # Without the man, who points at other things.
    with camera(client, players.raw_message(photos[0])):
        bananas = ask(client, "bring me the bananas")
    assert "is not among the last" in teach("dax", bananas.id + 1).detail
    assert "no name that can be said" in teach(" ? ").detail
    taught = teach("Mr Dax", bananas.id)
    try:
        assert (taught.success, taught.pictures) == (True, 1)
        with camera(client, players.raw_message(photos[1])):
            again = ask(client, "Bring me Mr. Dax.")
        assert (again.status, again.referent.label) == (Status.RESOLVED, "Mr Dax")
        assert box_of(again).iou(box_of(bananas)) > 0.7
    finally:
        Folder().forget("Mr Dax")
