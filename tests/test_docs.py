"""The docs' own examples work, and their links lead somewhere.

The examples that need ROS are only compiled here. `tests/ros/` runs the action's client.
"""

import ast
import json
import re
import shlex
from urllib.parse import urlsplit

import numpy as np
import pytest
import typer
from PIL import Image

from cape_model import Config, Status
from cape_model.cli.main import app
from cape_model.config import settings
from cape_model.datasets.manifest import read_manifest
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene
from cape_model.replay.labels import Label
from tests.conftest import ROOT

MANUAL = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [*MANUAL, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("tests/**/README.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)
COMMANDS = typer.main.get_command(app)


def blocks(page, language):
    return [code for kind, code in FENCED.findall(page.read_text()) if kind == language]


def prose(page):
    return FENCED.sub("", page.read_text())


def code_spans(page):
    return re.findall(r"`([^`]+)`", prose(page))


def shell_lines(page):
    return "".join(blocks(page, "bash")).replace("\\\n", " ").splitlines()


def name_of(page):
    return str(page.relative_to(ROOT))


def in_the_manual(find, starting=""):
    found = {text: page for page in MANUAL for text in find(page) if text.startswith(starting)}
    assert found
    return [
        pytest.param(text, id=f"{page.stem}-{n}") for n, (text, page) in enumerate(found.items())
    ]


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = map(urlsplit, re.findall(r"\]\(([^)]+)\)", prose(page)))
    local = [target for target in targets if not target.scheme]
    return [((page.parent / t.path).resolve() if t.path else page, t.fragment) for t in local]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_and_anchor_resolves(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links(ROOT / "README.md")}
    assert set(MANUAL[1:]) - listed == set()


def command_named(words):
    """Return the subcommand, and the words that are left for it."""
    command = COMMANDS
    while hasattr(command, "commands") and words and not words[0].startswith("-"):
        command, words = command.commands[words[0]], words[1:]
    return command, words


@pytest.mark.parametrize("line", in_the_manual(shell_lines, "cape "))
def test_a_command_line_parses(line):
    command, words = command_named(shlex.split(line, comments=True)[1:])
    with command.make_context(command.name, words) as context:
        assert not context.args


def flags_of(command):
    below = (flags_of(each) for each in getattr(command, "commands", {}).values())
    own = {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}
    return own.union(["--help"], *below)


@pytest.mark.parametrize("span", in_the_manual(code_spans, ("cape ", "--")))
def test_a_command_or_flag_in_the_prose_exists(span):
    words = shlex.split(span)
    command, words = command_named(words[1:]) if words[0] == "cape" else (COMMANDS, words)
    of_other_programs = {"--cmake-force-configure", "--gpus"}
    assert {word for word in words if word.startswith("--")} <= flags_of(
        command
    ) | of_other_programs


def launch_arguments():
    """Read from the source, since `launch` comes only with an installed ROS 2."""
    names = []
    for node in ast.walk(ast.parse((ROOT / "launch/referent.launch.py").read_text())):
        match node:
            case ast.Assign(targets=[ast.Name(id="SETTINGS")]):
                names += ast.literal_eval(node.value)
            case ast.Call(func=ast.Name(id="DeclareLaunchArgument"), args=[ast.Constant(name)]):
                names.append(name)
    return set(names)


def test_the_launch_file_has_the_documented_arguments():
    page = (ROOT / "docs/reference/interface.md").read_text()
    listed = re.findall(r"`(\w+)`", re.search(r"arguments are (.*?)\. Topics", page, re.S)[1])
    assert set(listed) == launch_arguments()
    lines = (line for page in MANUAL for line in shell_lines(page) if "launch cape_ros" in line)
    assert set(re.findall(r"(\w+):=", " ".join(lines))) <= launch_arguments()


def test_the_settings_in_the_prose_exist():
    names = {name for name, _, _ in settings(Config())}
    sections = "|".join({name.partition(".")[0] for name in names if "." in name} - {"answer"})
    spans = (span for page in PAGES for span in code_spans(page))
    named = {found[0] for span in spans if (found := re.match(rf"({sections})\.\w+", span))}
    assert named
    assert named - names == set()


def test_the_rows_of_a_manifest_and_of_labels_are_read(tmp_path):
    row, label = blocks(ROOT / "docs/reference/files.md", "json")
    (tmp_path / "manifest.jsonl").write_text(row)
    [reference] = read_manifest(tmp_path / "manifest.jsonl", check_images=False)
    assert list(reference.true_box) == json.loads(row)["box"]
    assert list(Label.model_validate_json(label).position) == json.loads(label)["position"]


@pytest.fixture
def run(resolver, estimator, tmp_path, monkeypatch):
    """Runs a block beside the files that it names, on the session's models. Returns its names."""
    loaded = {
        "build.make_runtime": resolver._runtime,
        "build.load_proposer": resolver._proposer,
        "build.load_scorer": resolver.scorer,
        "resolver.load_parser": resolver.parser,
        "GestureEstimator": estimator,
    }
    for name, part in loaded.items():
        monkeypatch.setattr(f"cape_model.{name}", lambda *_, part=part: part)
    monkeypatch.chdir(tmp_path)
    [configuration] = blocks(ROOT / "docs/reference/parameters.md", "yaml")
    (tmp_path / "robot.yaml").write_text(configuration)

    def run(code, image):
        Image.fromarray(image).save("photo.jpg", quality=95)
        np.save("depth.npy", np.full(image.shape[:2], 2.0))  # A bottle is then 26 cm tall.
        names = {}
        exec(code, names)
        return names

    return run


def python_blocks(page):
    return blocks(page, "python")


def python_without_ros(page):
    return [code for code in python_blocks(page) if "rclpy" not in code]


@pytest.mark.parametrize("code", in_the_manual(python_blocks))
def test_a_python_example_compiles(code):
    compile(code, "example", "exec")


@pytest.mark.parametrize("code", in_the_manual(python_without_ros))
def test_a_python_example_finds_the_bottle(code, run):
    rightmost = max(BOTTLES, key=lambda box: box.x_min)
    names = run(code, draw_scene(BOTTLES.index(rightmost)))
    answer, is_prohibited = names["answer"], "don't" in code
    assert answer.found.box.iou(rightmost) > 0.7
    assert answer.status == (Status.REJECTED if is_prohibited else Status.RESOLVED)
    assert bool(answer.found.position) == ("depth" in names)


def test_the_documented_cue_settles_which_bottle(run, resolver):
    [code] = python_blocks(ROOT / "docs/guides/extending.md")
    names = run(code, draw_scene(0, 0))
    ours = [box for box in BOTTLES if box.x_min > 0.8 * names["image"].shape[1]]
    assert max(map(names["answer"].referent.box.iou, ours)) > 0.7
    plain = resolver.resolve(names["image"], "the bottle")
    assert names["answer"].referent.confidence > plain.referent.confidence
