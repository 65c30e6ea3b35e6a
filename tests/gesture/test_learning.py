"""The classifier's fit, and the moments that the shipped one gives in real video."""

import numpy as np
import pytest

from cape_model import CapeError, Config
from cape_model.lab.gesture.moments import score_video
from cape_model.lab.gesture.movements import read_movements
from cape_model.lab.gesture.people import folds_of, read_shots, read_video_points
from cape_model.moments.keyframes import Keyframer


@pytest.mark.parametrize("video", ["bed.mp4", "armchair.mp4"])
def test_a_seated_persons_point_is_used_whenever_its_text_comes(data, video):
    path, keyframer, tallies = data / "videos" / video, Keyframer(Config), {}
    score_video(path, read_video_points(data)[path], keyframer, tallies)
    keyframer.close()
    assert [tallies[f"moment_{when}"].count for when in ("early", "1_s_late")] == [1, 1]


def test_every_fold_has_pointers_and_a_photo_in_two_sets_stays_in_one_room(data):
    shots = read_shots(data)
    folds = folds_of(shots)
    assert {folds[shot.room] for shot in shots if shot.arm} == {0, 1, 2, 3}
    rooms = {int(shot.name): shot.room for shot in shots if shot.source == "coco"}
    twice = [s for s in shots if s.name.startswith("coco_") and int(s.name.split("_")[1]) in rooms]
    assert twice
    assert all(shot.room == rooms[int(shot.name.split("_")[1])] for shot in twice)


def test_movements_open_as_a_spreadsheet_saves_them_or_name_the_fault(data, tmp_path):
    lines, path = (
        (data / "motion_capture/movements.csv").read_text().split()[:4],
        tmp_path / "m.csv",
    )
    path.write_bytes(("\ufeff" + "\r\n".join(lines) + "\r\n\r\n").encode())
    assert np.allclose(read_movements(path).head[0], (0.013, -1.55, -0.342))
    for text, cause in [
        ("\n".join(lines).replace(",", ";"), "no column 'participant'"),
        ("\n".join([*lines, "1,2"]), "line 5: expected a number"),
        (lines[0], "expected rows"),
    ]:
        path.write_text(text)
        with pytest.raises(CapeError, match=cause):
            read_movements(path)
