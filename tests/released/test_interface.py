"""A program written against the release keeps working."""

import pytest

from cape_model import Config
from tests.released import interface, program
from tests.released.interface import released


@pytest.mark.parametrize("use", program.WITHOUT_MODELS)
def test_a_users_program(use):
    use()


def test_a_users_program_with_a_checkpoint(paper_run):
    program.use_a_checkpoint(paper_run)


def test_a_users_program_with_the_default_models(resolver):
    program.use_a_resolver(resolver)


def test_the_program_names_every_released_member():
    source = (interface.DATA.parent / "program.py").read_text()
    members = {name.rpartition(".")[2] for name in released("exports")}
    assert {name for name in members - set(Config.model_fields) if name not in source} == set()


def test_every_released_call_still_binds():
    today = interface.exports()
    assert set(released("exports")) - set(today) == set()
    for name, was in released("exports").items():
        if was is None:
            continue
        now = today[name]
        positional = [p[:2] for p in was if p[1] != "KEYWORD_ONLY"]
        assert [p[:2] for p in now[: len(positional)]] == positional, name
        assert {p[0] for p in was} <= {p[0] for p in now}, name
        assert {p[0] for p in now if p[2]} <= {p[0] for p in was if p[2]}, name


def assert_takes_the_same(now, was, where):
    assert now["required"] <= was["required"], where
    assert now["repeats"] >= was["repeats"], where
    assert now["values"] == was["values"] or (was["values"], now["values"]) == (1, -1), where
    assert not now["choices"] or set(now["choices"]) >= set(was["choices"] or ["any"]), where


@pytest.mark.parametrize("command", released("commands"))
def test_commands_keep_their_arguments_and_flags(command):
    was, now = released("commands")[command], interface.commands()[command]
    for place, argument in enumerate(was["arguments"]):
        assert_takes_the_same(now["arguments"][place], argument, f"argument {place + 1}")
    for flag, option in was["options"].items():
        assert_takes_the_same(now["options"][flag], option, flag)
    added = now["arguments"][len(was["arguments"]) :]
    added += [option for flag, option in now["options"].items() if flag not in was["options"]]
    assert not any(parameter["required"] for parameter in added)


@pytest.mark.parametrize("name", released("messages"))
def test_messages_keep_their_type_hash_and_constants(name):
    was, now = released("messages")[name], interface.messages()[name]
    assert now["hash"] == was["hash"]
    assert now["constants"].items() >= was["constants"].items()
    added = now["constants"].keys() - was["constants"].keys()
    assert name != "cape_ros/msg/ReferentBox" or all(key.startswith("MISSING_") for key in added)


def test_the_launch_file_keeps_its_arguments():
    assert set(released("launch_arguments")) <= set(interface.launch_arguments())


def test_the_inputs_keep_their_default_topics():
    was = {n: s["default"] for n, s in released("settings").items() if n.endswith("_topic")}
    assert {name: getattr(Config(), name) for name in was} == was
