"""InferenceSession.run_async."""

from __future__ import annotations

import time

from .. import itt
from ..engine.options import RunOptions
from ..markers import component

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    # It gets the outputs, the user's data, and what went wrong or else "".
    Callback: TypeAlias = Callable[[list[Any], Any, str], object]


_SECONDS_BETWEEN_YIELDS = 0.02


class _Yielding(RunOptions):
    """Lets other greenlets run when the run looks at `terminate`, which one of them may want to set."""

    _options: RunOptions
    _yield_at: float

    def __init__(self, options: RunOptions) -> None:
        vars(self).update(vars(options), _options=options, _yield_at=0.0)

    @property
    def terminate(self) -> bool:  # type: ignore[override]
        if time.monotonic() >= self._yield_at:
            time.sleep(1e-6)  # after a sleep of 0, gevent looks at no timer or socket
            self._yield_at = time.monotonic() + _SECONDS_BETWEEN_YIELDS
        return self._options.terminate


@component("api/run_async")
def run_in_background(
    run: Callable[[RunOptions | None], list[Any]],
    options: RunOptions | None,
    callback: Callback,
    user_data: Any,
) -> None:
    from threading import Thread, get_native_id

    caller = get_native_id()

    def work() -> None:
        is_greenlet = get_native_id() == caller  # as gevent and eventlet make every Thread
        try:
            with itt.calling("run_async"):
                outputs, failure = run(_Yielding(options or RunOptions()) if is_greenlet else options), ""
        except Exception as error:
            outputs, failure = [], repr(error)
        callback(outputs, user_data, failure)

    Thread(target=work).start()
