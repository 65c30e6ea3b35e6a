import threading
import time

import pytest
import torch

from cape_model.config import SpeedConfig
from cape_model.runtime.base import Runtime
from cape_model.runtime.interruption import giving_way

CPU = torch.device("cpu")


def threads_used(runtime):
    return len(set(runtime.both(threading.get_ident, threading.get_ident)))


def test_only_an_awaited_look_takes_a_second_thread():
    assert threads_used(Runtime(CPU)) == 2
    assert threads_used(Runtime(CPU, SpeedConfig(runtime="eager"))) == 1
    with giving_way(lambda: False):
        assert threads_used(Runtime(CPU)) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_failure_is_raised_once_the_other_network_is_free_again(order):
    finished = []

    def slow():
        time.sleep(0.05)
        finished.append(True)

    with pytest.raises(ZeroDivisionError):
        Runtime(CPU).both(*[slow, lambda: 1 / 0][::order])
    assert finished
