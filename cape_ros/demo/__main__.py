"""`python -m cape_ros.demo`, which `make demo` runs."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import rclpy
from PIL import Image
from rclpy.signals import SignalHandlerOptions

from cape_model.config import Config, load_config, named_topics, override
from cape_model.core import output_kinds, outputs
from cape_model.core.errors import CapeError
from cape_model.core.images import read_image, write_image
from cape_model.ranking.explain import describe
from cape_model.recording.bag import Bag
from cape_model.recording.bag_files import is_bag
from cape_model.recording.camera import Frame
from cape_model.recording.messages import answer_from
from cape_model.speech.microphone import why_no_microphone
from cape_ros import conversion, topics
from cape_ros.demo import head, players
from cape_ros.demo.client import Client
from cape_ros.demo.processes import NODES, NodeProcesses


def main() -> None:
    """Run the demo. Bad input ends it with one line."""
    parser = argparse.ArgumentParser(prog="make demo", description="Play a scene into the nodes.")
    parser.add_argument("--input", default="", help="a bag, a photo, a video or a webcam's number")
    parser.add_argument("--sentence", default="", help="say this, in place of typed sentences")
    parser.add_argument("--config", default="", help="a YAML file of settings")
    parser.add_argument("--output", default="demo_output", type=Path, help="for overlays and log")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run(parser.parse_args())
    except (CapeError, OSError) as error:
        sys.exit(f"demo: {error}")
    except KeyboardInterrupt:
        pass


def _run(arguments: argparse.Namespace) -> None:
    # Relative topics in a namespace of its own keep the demo apart from anything else running.
    namespace = f"demo_{os.getpid()}"
    inputs = {"image_topic": "image", "transcript_topic": "speech"}
    inputs |= {} if arguments.input else head.SETTINGS
    given = load_config(arguments.config)
    config = override(given, inputs)
    play = _player(arguments.input, arguments.sentence, named_topics(given))
    if microphone := _microphone(arguments, config):
        inputs |= {"microphone": microphone, "audio_topic": ""}
    names = (*NODES, "speech_node") if microphone else NODES
    arguments.output.mkdir(parents=True, exist_ok=True)
    overlay_paths = outputs.numbered_paths(arguments.output, "overlay_{}.png", output_kinds.OVERLAY)

    with ExitStack() as stack:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        stack.callback(rclpy.try_shutdown)
        log = stack.enter_context((arguments.output / "nodes.log").open("w"))
        _note(f"Starting the nodes; the first start downloads the models. Their log: {log.name}")
        nodes = stack.enter_context(
            NodeProcesses(namespace, {"config": arguments.config, **inputs}, log, names)
        )
        client = stack.enter_context(closing(Client(namespace, nodes.check, config)))
        client.wait_until_ready()
        if microphone:
            mute = client.node.resolve_topic_name(topics.MUTE)
            client.wait(lambda: client.node.count_subscribers(mute) >= 2, "the speech node", 1800)
        stack.enter_context(_Reporter(client, overlay_paths))
        play(client)
        client.wait(lambda: len(client.answers) >= client.sentences_sent, "the last answer")
        with_image = sum(bool(answer.image_width) for answer in client.answers)
        client.wait(lambda: len(client.overlays) >= with_image, "the last overlay", timeout=30)


def _player(source: str, sentence: str, named: dict[str, str]) -> Callable[[Client], object]:
    """Open the input now, so that a bad one is refused before the nodes start."""
    if not source:
        _note("The scene is drawn: a figure points at a bottle, drops its arm, and then speaks.")
        _note("The first bottle is out of the picture, so the camera turns to it.")
        head.provide_tf()
        return head.play
    path = Path(source).expanduser()
    if source.isdecimal() and not path.exists():
        frames = players.moving(int(source))
    elif not path.exists():
        raise CapeError(f"{path}: no such file or folder")
    elif is_bag(path):
        bag = Bag(path)
        camera = bag.camera_topic(named.get("image_topic"))
        transcripts = bag.transcript_topic(named.get("transcript_topic"))
        if transcripts is None:
            raise CapeError(f"{path}: holds no transcripts; {bag.describe_topics()}")
        return lambda client: players.play_bag(client, bag, camera, transcripts)
    elif Image.registered_extensions().get(path.suffix.lower()) not in (None, "MPEG"):
        frames = players.still(read_image(path))
    else:
        frames = players.moving(path)
    return lambda client: players.play_typed(client, frames, [sentence] if sentence else _typed())


def _microphone(arguments: argparse.Namespace, config: Config) -> str:
    """With a webcam, sentences may also be spoken."""
    is_webcam = arguments.input.isdecimal() and not Path(arguments.input).exists()
    if arguments.sentence or not is_webcam:
        return ""
    microphone = config.microphone or "default"
    if problem := why_no_microphone(microphone):
        _note(f"Sentences must be typed: {problem}")
        return ""
    _note("The microphone is on: point and speak.")
    return microphone


def _typed() -> Iterator[str]:
    _note("Type a sentence and press Enter. Ctrl-D ends the demo.")
    yield from sys.stdin


def _note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class _Reporter:
    """Prints each answer and saves each overlay as it comes."""

    def __init__(self, client: Client, paths: Iterator[Path]) -> None:
        self._client, self._paths = client, paths
        self._printed = self._spoken = self._saved = 0
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()
        self._catch_up()

    def _run(self) -> None:
        while not self._done.wait(0.05):
            self._catch_up()

    def _catch_up(self) -> None:
        for message in self._client.answers[self._printed :]:
            self._printed += 1
            stamp = conversion.to_seconds(message.header.stamp)
            print(
                f'/referent_box #{message.id} "{message.transcript}"'
                f" (frame {stamp:.2f}, answered in {message.latency:.2f} s)\n"
                f"  {describe(answer_from(message))}",
                flush=True,
            )
        for sentence in self._client.speech[self._spoken :]:
            self._spoken += 1
            print(f"  the robot says: {sentence.data}", flush=True)
        for overlay in self._client.overlays[self._saved :]:
            self._saved += 1
            path = next(self._paths)
            write_image(path, Frame(overlay).pixels(), "overlay")
            print(f"  saved {path}", flush=True)


if __name__ == "__main__":
    main()
