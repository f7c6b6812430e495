"""Sessions on the real back ends, which must do their work without falling back."""

import json
from importlib.util import find_spec

from tests.support.drivers import DRIVER, serving
from tests.support.environments import require
from tests.support.oracle import session

BACKENDS = ["onnxruntime", "openvino"]


def serving_real(backend, *options):
    # It is not imported here, where nothing would keep openvino from its telemetry.
    require(find_spec(backend), f"{backend}, which scripts/run.py installs")
    return serving(backend, *(f"--option={option}" for option in ("threads=1", *options)))


def placed(service, model, level=99, **options):
    """A session, and its partition report's rows for the nodes."""
    report = service.folder / "report.json"
    loaded = session(
        model, level, providers=service.providers(report_file=report, **options), enable_fallback=0
    )
    return loaded, json.loads(report.read_bytes())["nodeStat"]


def refusals(nodes):
    """Why the driver left each op that it left."""
    return {node["opType"]: node["reasons"][DRIVER] for node in nodes if node["device"] != DRIVER}
