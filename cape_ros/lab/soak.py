"""`make soak`: 720p at 30 Hz from a best-effort camera, with a transcript every 5 s.

Of every four, two follow a point, one has none and so draws a question, and one replies to that.
Each answer is tracked, and every other four have a television on.
"""

import argparse
import statistics
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from std_msgs.msg import String

from cape_model.core.answer import Status
from cape_model.drawing.drawn_scene import BOTTLES, OBJECT_SENTENCE
from cape_model.runtime import heap
from cape_ros import topics
from cape_ros.demo.players import sleep_until
from cape_ros.lab.rig import Rig, running
from cape_ros.msg import ReferentTrack

_RAISED, _LOWERED, _SPOKEN, _EPISODE = 0.5, 2.5, 3.3, 5.0  # Seconds.
_REPLY = "The one on the left."
_MAX_GROWTH = 0.05
_EPISODES_PER_LINE = 60


def main() -> None:
    """Exit with 1 if a transcript goes unanswered or the memory grows."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    episodes = max(round(parser.parse_args().minutes * 60 / _EPISODE), 4)
    heap.keep_large_blocks()
    log = Path("demo_output/soak.log")
    log.parent.mkdir(exist_ok=True)
    with running({}, log) as (rig, _):
        passed = _soak(rig, episodes)
    sys.exit(not passed)


def _count(counts: Counter[str], topic: str, _: object) -> None:
    counts[topic] += 1


def _soak(rig: Rig, episodes: int) -> bool:
    client, megabytes, start = rig.client, [], time.monotonic()
    counts = Counter[str]()
    for kind, topic in ((String, topics.REFERENT_QUESTION), (ReferentTrack, topics.REFERENT_TRACK)):
        client.node.create_subscription(kind, topic, partial(_count, counts, topic), 10)
    for episode in range(episodes):
        turn, rig.is_busy = episode % 4, episode % 8 >= 4
        pointed = (episode // 4 + turn) % len(BOTTLES) if turn < 2 else None
        for at, bottle in ((_RAISED, pointed), (_LOWERED, None), (_SPOKEN, None)):
            sleep_until(start + episode * _EPISODE + at)
            rig.bottle = bottle
            megabytes.append(list(rig.megabytes().values()))
        client.say(_REPLY if turn == 3 else OBJECT_SENTENCE)
        if episode % _EPISODES_PER_LINE == 0:
            held = ", ".join(f"{name} {size:.0f} MB" for name, size in rig.megabytes().items())
            print(f"Minute {episode * _EPISODE / 60:.0f}: {held}", file=sys.stderr)
    deadline = time.monotonic() + 120
    while len(client.answers) < episodes and time.monotonic() < deadline:
        time.sleep(0.1)

    quarters = [part.mean(axis=0) for part in np.array_split(np.array(megabytes), 4)]
    _, second, _, last = quarters
    resolved = sum(answer.status == Status.RESOLVED for answer in client.answers)
    latencies = np.percentile([answer.latency for answer in client.answers], [50, 95])
    rate = statistics.median(map(float, rig.diagnostics["image rate (Hz)"]))
    print(f"Answered: {len(client.answers)} of {episodes}; resolved: {resolved}")
    print(f"Answered from a look ahead: {rig.diagnostics['looks reused'][-1]}")
    print(f"Questions: {counts[topics.REFERENT_QUESTION]}; tracks: {counts[topics.REFERENT_TRACK]}")
    print(f"Camera frames received: median {rate:.1f} Hz")
    print("Latency: p50 {:.2f} s, p95 {:.2f} s".format(*latencies))
    print(f"Memory: {second.sum():.0f} MB in the second quarter, {last.sum():.0f} MB in the last")
    print(f"Peak: {np.sum(megabytes, axis=1).max():.0f} MB. By quarter:")
    for name, own in zip(rig.processes, np.transpose(quarters), strict=True):
        print(f"  {name}: {', '.join(f'{mean:.0f}' for mean in own)} MB")
    return len(client.answers) == episodes and last.sum() <= (1 + _MAX_GROWTH) * second.sum()


if __name__ == "__main__":
    main()
