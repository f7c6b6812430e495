"""InferenceSession.run_async."""

from __future__ import annotations

from ..markers import component

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    # It gets the outputs, the user's data, and what went wrong or else "".
    Callback: TypeAlias = Callable[[list[Any], Any, str], object]


@component("api/run_async")
def run_in_background(run: Callable[[], list[Any]], callback: Callback, user_data: Any) -> None:
    from threading import Thread

    def work() -> None:
        try:
            outputs, failure = run(), ""
        except Exception as error:
            outputs, failure = [], repr(error)
        callback(outputs, user_data, failure)

    Thread(target=work).start()
