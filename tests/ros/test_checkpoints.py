import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from cape_model import Config, Resolver
from cape_model.drawing import drawn_scene as scene
from cape_model.recording.messages import gesture_from
from cape_ros.demo import players
from tests.ros.driving import ask, box_of, camera


def test_the_nodes_serve_both_trained_networks_with_cape(start_nodes, trained_twins, tiny_clip):
    settings = {"checkpoint": str(trained_twins), "ensemble": "cape"}
    with (
        start_nodes(**settings, **{"scorer.model": str(tiny_clip)}) as client,
        camera(client, players.raw_message(scene.draw_scene(0))),
    ):
        answer = ask(client, "that bottle")
    assert (answer.detector, answer.ensemble) == (str(trained_twins), "cape")
    assert answer.referent.scorer_score >= 0

    resolver = Resolver(Config(**settings, scorer={"model": str(tiny_clip)}))
    gesture = gesture_from(answer.pointing)
    expected = resolver.resolve(scene.draw_scene(0), "that bottle", gesture)
    assert box_of(answer) == pytest.approx(expected.referent.box, abs=0.1)
