"""A pytest plugin that keeps, for each component, the simplest models and feeds that the tests ran it with.

Load it with `-p tests.support.harvest`, and name the file to write in SLIMRT_HARVEST.
"""

import os
import pickle
from collections import defaultdict
from pathlib import Path
from weakref import WeakKeyDictionary

import slimrt
from slimrt import itt

CASES_KEPT = 4
LARGEST_MODEL = 2**20

cases = defaultdict(dict)
_loaded = WeakKeyDictionary()
_load, _run = slimrt.InferenceSession.__init__, slimrt.InferenceSession.run


class Needs(set):
    """A collector that only lists ids."""

    def __bool__(self):
        return True

    def see(self, component, *_):
        self.add(component)

    record = see

    def probe(self, component, function):
        self.add(component)
        return function

    def __getattr__(self, other_event):
        return lambda *_: None


def load(session, source, *arguments, **keywords):
    if itt.collector or not isinstance(source, bytes) or len(source) > LARGEST_MODEL:
        return _load(session, source, *arguments, **keywords)
    itt.attach(needs := Needs())
    try:
        _load(session, source, *arguments, **keywords)
    finally:
        itt.attach(None)
    if (
        "arrays/numpy" in needs and "provider/native" not in needs
    ):  # those would each need a library of their own
        _loaded[session] = source, frozenset(needs)
    return None


def run(session, names, feed, *arguments, **keywords):
    outputs = _run(session, names, feed, *arguments, **keywords)
    if session in _loaded:
        source, needs = _loaded.pop(session)
        for component in needs:
            cases[component][source] = needs, feed
            if len(cases[component]) > CASES_KEPT:
                del cases[component][max(cases[component], key=lambda it: len(cases[component][it][0]))]
    return outputs


def pytest_configure():
    slimrt.InferenceSession.__init__, slimrt.InferenceSession.run = load, run


def pytest_unconfigure():
    Path(os.environ["SLIMRT_HARVEST"]).write_bytes(pickle.dumps(dict(cases)))
