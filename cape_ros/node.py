"""What the three nodes share: configuration, life cycle, logging and a clean exit."""

import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, ClassVar

import rclpy
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter
from rclpy.publisher import PublisherEventCallbacks
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions

from cape_model.config import Config, needs_reload, override
from cape_model.core.errors import CapeError
from cape_model.runtime import heap
from cape_ros.calls import Calls
from cape_ros.parameters import declare_config

_log = logging.getLogger(__name__)

_AUTOSTART = ParameterDescriptor(
    description="If false, the node waits for a lifecycle manager.", read_only=True
)


class CapeNode(LifecycleNode):
    """Holds its models from configure to cleanup, and its inputs from activate to deactivate."""

    NAME: ClassVar[str]
    SETTINGS: ClassVar[tuple[str, ...]]
    """The prefixes of the settings that are this node's parameters."""
    SPARE_MEGABYTES: ClassVar[int] = 12
    """Freed memory that is kept for the next frames."""

    def __init__(self) -> None:
        super().__init__(self.NAME)
        self.config = declare_config(self, self.SETTINGS)
        self.autostart = self.declare_parameter("autostart", True, _AUTOSTART).value
        self._service_change_state.callback = partial(
            self._change_state_if_legal, self._service_change_state.callback
        )
        self.calls = Calls(self)
        self.while_configured = ExitStack()
        self.while_active = ExitStack()
        self._is_configured = False
        self._periodic: dict[float, list[Callable[[], None]]] = {}
        self.add_on_set_parameters_callback(self._on_parameters)

    def load(self) -> None:
        """Load the models, and leave what frees them with `while_configured`."""

    def start(self) -> None:
        """Open the inputs, and leave what closes them with `while_active`."""

    def apply_config(self) -> None:
        """Pass a changed `config` on to what `load` made."""

    def settings(self) -> Config:
        """Give parts the configuration as it is now."""
        return self.config

    def now(self) -> float:
        """Seconds on the node's clock, which may be simulated."""
        return self.get_clock().now().nanoseconds / 1e9

    def create_publisher(self, *arguments: Any, **options: Any) -> Any:
        """rclpy would give each a watch for unfit subscribers, which slows every waking."""
        options.setdefault("event_callbacks", PublisherEventCallbacks(use_default_callbacks=False))
        return super().create_publisher(*arguments, **options)

    def listen(
        self, kind: type, topic: str, handle: Callable[[Any], None], qos: QoSProfile
    ) -> None:
        """Subscribe while the node is active."""
        subscription = self.create_subscription(kind, topic, handle, qos)
        self.while_active.callback(self.destroy_subscription, subscription)

    def every(self, seconds: float, handle: Callable[[], None]) -> None:
        """Call `handle` while the node is active, even if simulated time stands still.

        Those of one period share a timer, since each waking of the executor takes a millisecond.
        """
        if seconds not in self._periodic:
            steady = Clock(clock_type=ClockType.STEADY_TIME)
            timer = self.create_timer(seconds, partial(self._on_timer, seconds), clock=steady)
            self.while_active.callback(self._periodic.pop, seconds)
            self.while_active.callback(self.destroy_timer, timer)
        self._periodic.setdefault(seconds, []).append(handle)

    def _on_timer(self, seconds: float) -> None:
        for handle in self._periodic.get(seconds, ()):
            handle()

    def release(self) -> None:
        """Close the inputs and free the models."""
        self.while_active.close()
        self.while_configured.close()
        self._is_configured = False

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        result = self._attempt(self.load, undo=self.release)
        self._is_configured = result == TransitionCallbackReturn.SUCCESS
        return result

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        return self._attempt(self.start, undo=self.while_active.close)

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.while_active.close()
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.release()
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_cleanup

    def _change_state_if_legal(self, change: Callable[..., Any], call: Any, response: Any) -> Any:
        """rclpy raises for a transition that the state does not have, which would end the node."""
        legal = {each[0] for each in self._state_machine.available_transitions}
        if call.transition.label or call.transition.id in legal:
            return change(call, response)
        state = self._state_machine.current_state[1]
        hint = "; start it with autostart:=false for a lifecycle manager" * self.autostart
        _log.warning("Refused transition %d, as the node is %s%s", call.transition.id, state, hint)
        response.success = False
        return response

    def _attempt(
        self, step: Callable[[], None], undo: Callable[[], None]
    ) -> TransitionCallbackReturn:
        try:
            step()
        except Exception as error:  # rclpy would swallow it without a word.
            _log.error("%s", error, exc_info=not isinstance(error, CapeError))
            undo()
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        changes = {p.name: p.value for p in parameters if p.name.startswith(self.SETTINGS)}
        try:
            changed = override(self.config, changes)
        except CapeError as error:
            return SetParametersResult(successful=False, reason=str(error))
        if self._is_configured and (fixed := list(filter(needs_reload, changes))):
            reason = f"'{fixed[0]}' can change only while the node is unconfigured"
            return SetParametersResult(successful=False, reason=reason)
        self.config = changed
        if self._is_configured:
            self.apply_config()
        return SetParametersResult(successful=True)


class _RosLog(logging.Handler):
    """Sends our Python log to the node's, and so to /rosout."""

    def __init__(self, logger: Any) -> None:
        super().__init__()
        self.ros_logger = logger

    def emit(self, record: logging.LogRecord) -> None:
        # rclpy ties a severity to the line that logs, so each has its own.
        if record.levelno >= logging.ERROR:
            self.ros_logger.error(self.format(record))
        elif record.levelno >= logging.WARNING:
            self.ros_logger.warning(self.format(record))
        else:
            self.ros_logger.info(self.format(record))


def _on_signals(handler: Callable[..., None] | signal.Handlers) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def _interrupt(*_: object) -> None:
    _on_signals(signal.SIG_IGN)  # A second Ctrl-C must not break the clean-up.
    raise KeyboardInterrupt


def _spin(executor: SingleThreadedExecutor) -> None:
    """Stop between callbacks: an interrupt would cut one short, or fail rclpy's C code."""
    signals: list[int] = []
    _on_signals(lambda number, _: signals.append(number))
    while rclpy.ok() and not signals:
        executor.spin_once(timeout_sec=0.5)  # Python sees a signal only between waits.
    _on_signals(signal.SIG_IGN)


def run(node_class: type[CapeNode]) -> None:
    """Spin a node until a signal. With `autostart` it is brought up, or exits with 1."""
    heap.keep_large_blocks(node_class.SPARE_MEGABYTES)
    # The signals are ours, so that the context outlives them and the last answers still go out.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    _on_signals(_interrupt)  # Loading may take minutes, and must not be waited for.
    log = _RosLog(rclpy.logging.get_logger(node_class.NAME))
    for package in ("cape_model", "cape_ros"):
        logging.getLogger(package).addHandler(log)
        logging.getLogger(package).setLevel(logging.INFO)
    logging.getLogger().addHandler(logging.NullHandler())

    node, executor = None, SingleThreadedExecutor()
    try:
        node = node_class()
        log.ros_logger = node.get_logger()
        for transition in (node.trigger_configure, node.trigger_activate) if node.autostart else ():
            if transition() != TransitionCallbackReturn.SUCCESS:
                sys.exit(1)
        executor.add_node(node)
        _spin(executor)
    except CapeError as error:
        _log.error("%s", error)
        sys.exit(1)
    except KeyboardInterrupt:
        pass
    finally:
        gc.freeze()  # Collecting PyTorch's objects takes seconds, and a launch waits only five.
        if node:
            node.release()
            node.calls.finish(executor)
            node.destroy_node()
        rclpy.try_shutdown()
