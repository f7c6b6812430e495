"""The race against other runtimes, and the pages that are generated from it."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from scripts.peers import chart, pages
from scripts.peers.deployments import Deployment
from scripts.peers.racing import race, stage_feed
from slimrt_builder.cli.demo import DEMO_WORKLOAD
from slimrt_builder.report.peers import MEASUREMENTS, Result, stored_race


def test_pages_hold_the_stored_measurements():
    for path, text in pages.generate(json.loads(MEASUREMENTS.read_bytes())).items():
        assert path.read_text(encoding="utf-8") == text, "run: python -m scripts.peers --only pages"


def test_chart_keeps_names_as_text_and_shows_a_peer_that_cannot_run():
    results = [Result("<script>&\0", "1", 10**6, error="no"), Result("slimrt", "1", 1, 0.1, 10**7, 0.01)]
    root = ElementTree.fromstring(chart.draw(replace(stored_race(), results=results)))
    texts = [text.text for text in root.findall(".//{*}text")]
    assert "<script>&\\x00" in texts and texts.count("cannot run it") == 3 and "100 ms" in texts
    assert not root.findall(".//{*}script")


@pytest.mark.skipif(sys.platform != "linux", reason="the race reads /proc")
def test_race_measures_those_that_run_and_says_why_another_does_not(tmp_path):
    """Here they come from this environment, so the folder holds only what is to be weighed."""
    folder, model = tmp_path / "folder", DEMO_WORKLOAD / "model.onnx"
    folder.mkdir()
    (folder / "counted").write_bytes(bytes(100))
    (folder / "not_counted.pyc").write_bytes(bytes(7))
    deployments = [
        Deployment("broken", "1", folder, "slimrt", tmp_path / "absent.onnx"),
        *(Deployment(name, "1", folder, name, model) for name in ("onnxruntime", "slimrt")),
    ]
    feed = stage_feed(DEMO_WORKLOAD / "zero_to_nine.npz", tmp_path / "feed")
    broken, standard, ours = race("digits", deployments, Path(sys.executable), feed, rounds=1).results
    assert "absent.onnx" in broken.error and broken.closure_bytes == 100
    assert standard.largest_difference == 0 and np.isclose(ours.largest_difference, 0, atol=1e-3)
    assert ours.error is None and ours.peak_memory_bytes > 10**6
    assert min(ours.cold_start_seconds, ours.latency_seconds) > 0
