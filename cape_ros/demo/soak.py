"""`make soak`: 720p at 30 Hz from a best-effort camera, with a transcript every 5 s."""

import argparse
import statistics
import sys
import time
from pathlib import Path

import numpy as np

from cape_model.core.answer import Status
from cape_model.drawing.drawn_scene import BOTTLES, OBJECT_SENTENCE
from cape_model.runtime import heap
from cape_ros.demo.players import sleep_until
from cape_ros.demo.rig import Rig, running

_RAISED, _LOWERED, _SPOKEN, _EPISODE = 0.5, 2.5, 3.3, 5.0  # Seconds.
_MAX_GROWTH = 0.05


def main() -> None:
    """Exit with 1 if a transcript goes unanswered or the memory grows."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    episodes = max(round(parser.parse_args().minutes * 60 / _EPISODE), 4)
    heap.keep_large_blocks()
    log = Path("demo_output/soak.log")
    log.parent.mkdir(exist_ok=True)
    with running({}, log) as (rig, _):
        passed = _soak(rig, episodes)
    sys.exit(not passed)


def _soak(rig: Rig, episodes: int) -> bool:
    client, megabytes, start = rig.client, [], time.monotonic()
    for episode in range(episodes):
        for at, bottle in ((_RAISED, episode % len(BOTTLES)), (_LOWERED, None), (_SPOKEN, None)):
            sleep_until(start + episode * _EPISODE + at)
            rig.bottle = bottle
            megabytes.append(list(rig.megabytes().values()))
        client.say(OBJECT_SENTENCE)
    deadline = time.monotonic() + 120
    while len(client.answers) < episodes and time.monotonic() < deadline:
        time.sleep(0.1)

    _, second, _, last = (part.mean(axis=0) for part in np.array_split(np.array(megabytes), 4))
    resolved = sum(answer.status == Status.RESOLVED for answer in client.answers)
    latencies = np.percentile([answer.latency for answer in client.answers], [50, 95])
    rate = statistics.median(map(float, rig.diagnostics["image rate (Hz)"]))
    print(f"Answered: {len(client.answers)} of {episodes}; resolved: {resolved}")
    print(f"Answered from a look ahead: {rig.diagnostics['looks reused'][-1]}")
    print(f"Camera frames received: median {rate:.1f} Hz")
    print("Latency: p50 {:.2f} s, p95 {:.2f} s".format(*latencies))
    print(f"Memory: {second.sum():.0f} MB in the second quarter, {last.sum():.0f} MB in the last")
    for name, before, after in zip(rig.processes, second, last, strict=True):
        print(f"  {name}: {before:.0f} MB, then {after:.0f} MB")
    return len(client.answers) == episodes and last.sum() <= (1 + _MAX_GROWTH) * second.sum()


if __name__ == "__main__":
    main()
