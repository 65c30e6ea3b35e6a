import random
from types import SimpleNamespace

import pytest

from cape_model import Config
from cape_model.moments.frame_gate import FrameGate
from cape_model.recording.camera import Frame
from tests.builders import header

NOW = 1.7e9


def admit(pairs):
    gate = FrameGate(Config)
    return [
        gate.admit(Frame(SimpleNamespace(header=header(stamp))), arrival)
        for stamp, arrival in pairs
    ]


@pytest.mark.parametrize(("rate", "every"), [(30, 3), (10, 1), (5, 1), (60, 6)])
def test_thinning_follows_the_stamps_however_frames_arrive(rate, every):
    jitter = random.Random(0)
    stamps = [NOW + index / rate for index in range(120)]
    times = admit((stamp, stamp + jitter.uniform(0.02, 0.03)) for stamp in stamps)
    assert [time for time in times if time] == pytest.approx(stamps[::every], abs=1e-5)


@pytest.mark.parametrize("offset", [-NOW + 5, -3600, -1.5, 2, 3600])
def test_another_clock_is_shifted_onto_ours(offset):
    arrivals = [NOW + index / 10 for index in range(10)]
    times = admit((arrival + offset, arrival) for arrival in arrivals)
    assert times == pytest.approx(arrivals, abs=1e-3)


def test_zero_stamps_take_the_time_of_arrival():
    assert admit([(0, 5.0), (0, 5.03), (0, 5.1)]) == [5.0, None, 5.1]


def test_a_frozen_camera_gives_no_new_frames():
    assert admit((NOW, NOW + second) for second in range(5)) == [NOW, None, None, None, None]


def test_a_looping_bag_goes_on_with_and_without_simulated_time():
    assert admit([(30.0, 30.0), (1.0, 1.0), (1.1, 1.1)]) == [30.0, 1.0, 1.1]
    assert admit([(30.0, 500.0), (1.0, 500.5)]) == [500.0, 500.5]
