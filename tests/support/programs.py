"""Tiny programs to trace, and the command line as a process of its own."""

import csv
import os
import subprocess
import sys
import textwrap

BRANCHING = """
    g (float[2] x, bool flag) => (float[2] y) {
        same = Identity(x)
        y = If(flag) <
            then_branch = yes () => (float[2] a) { a = Relu(same) },
            else_branch = no () => (float[2] b) { b = Erf(same) }
        >
    }
"""
RELU, ERF = "kernel/ai.onnx/Relu/6", "kernel/ai.onnx/Erf/9"
SLIMRT = [sys.executable, "-P", "-m", "slimrt_builder.cli"]
_PREAMBLE = """\
import os, sys
import numpy as np
import {name} as ort

feed = dict(x=np.float32([-1, 2]), flag=np.array(True))

def infer(_=None):
    return ort.InferenceSession("model.onnx").run(None, feed)[0].tolist()

"""


def write_program(path, body, name="onnxruntime"):
    """A program in which `infer()` runs the BRANCHING model of the current folder."""
    path.write_text(_PREAMBLE.format(name=name) + textwrap.dedent(body))
    return path


def run_slimrt(*arguments, cwd, env=None, **options):
    return subprocess.run(
        [*SLIMRT, *arguments],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        **options,
    )


def rows(path):
    with open(path, encoding="utf-8", newline="") as file:
        return {f"{row['domain']}/{row['name']}": row for row in csv.DictReader(file)}


def traces(folder):
    return [rows(path) for path in folder.glob("*.csv")]
