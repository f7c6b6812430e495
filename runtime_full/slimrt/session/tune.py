"""Tunes a model ahead of time, for `slimrt tune`. No wheel holds this."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..engine.options import SessionOptions
from ..providers.protocol import Fallback
from ..providers.selection import choose_providers
from ..tuning.search.offline import Feed, Outcome, tune_offline
from .load import load_once
from .request import LoadRequest, Reloader


def reloader_for(model: str | bytes, options: SessionOptions, providers: Sequence[Any] | None) -> Reloader:
    """With no fallback, since a time that numpy gave says nothing of a provider."""
    fallback = Fallback(is_enabled=False)
    return Reloader(
        LoadRequest(model, options, choose_providers(providers, None, fallback), fallback), load_once
    )


def tune(
    model: str,
    feeds: Sequence[Feed],
    path: str,
    options: SessionOptions,
    providers: Sequence[Any] | None = None,
    report: Callable[[int, str], None] = lambda feed, activity: None,
) -> Outcome:
    return tune_offline(reloader_for(model, options, providers), feeds, path, report)
