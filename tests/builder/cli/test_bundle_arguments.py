"""Flags, lock files and pyproject.toml, as they decide a bundle."""

import argparse
from dataclasses import replace
from pathlib import Path

import pytest

from slimrt_builder.api.recipes import wanted_recipe
from slimrt_builder.cli.bundle_arguments import add_bundle_arguments
from slimrt_builder.errors import BuildError
from slimrt_builder.lock import Lock, read_lock
from slimrt_builder.recipe import Recipe
from slimrt_builder.settings import project_settings

LOCKED = Recipe(
    numpy="traced", python="3.12", platform="win_amd64", numpy_version="2.2.6", numpy_modules=("fft",)
)


def wanted(flags, recipes=(), project=None):
    parser = argparse.ArgumentParser()
    parser.add_argument("--target")
    add_bundle_arguments(parser)
    locks = {Path(f"{index}.lock"): Lock(frozenset(), bundle=recipe) for index, recipe in enumerate(recipes)}
    return wanted_recipe(vars(parser.parse_args(flags.split())), locks, project)


@pytest.mark.parametrize(
    ("flags", "recipes", "project", "expected"),
    [
        ("", [], None, None),
        ("--bundle", [], None, Recipe()),
        ("", [], {}, Recipe()),
        (
            "--bundle-python 3.13",
            [],
            {"python": "3.12", "numpy": "traced"},
            Recipe(numpy="traced", python="3.13"),
        ),
        ("", [None], {}, None),
        ("", [LOCKED], {"python": "3.13"}, LOCKED),
        ("--no-bundle", [LOCKED], {}, None),
        ("--bundle-python 3.12 --target any", [LOCKED], None, LOCKED),
        ("--bundle-python 3.13", [LOCKED], None, replace(LOCKED, python="3.13", numpy_version="")),
        ("--target host", [LOCKED], None, replace(LOCKED, platform="", numpy_version="")),
        ("--numpy-module ma", [LOCKED], None, replace(LOCKED, numpy_modules=("fft", "ma"))),
    ],
)
def test_flags_beat_locks_and_locks_beat_the_project(flags, recipes, project, expected):
    assert wanted(flags, recipes, project) == expected


@pytest.mark.parametrize(
    ("flags", "recipes", "message"),
    [
        ("--bundle-python 3.9", [], "from 3.10 on"),
        ("--numpy-module randm", [], "among ctypeslib"),
        ("--no-bundle --numpy-version 2.0", [], "contradicts --numpy-version"),
        ("", [LOCKED, replace(LOCKED, python="3.13")], "choose with --bundle-python"),
    ],
)
def test_what_makes_no_sense_is_refused(flags, recipes, message):
    with pytest.raises(BuildError, match=message):
        wanted(flags, recipes)


def test_a_lock_file_keeps_the_recipe(tmp_path):
    recipe = replace(LOCKED, others=("pillow==12.0.0",), numpy_wheel="own.whl")
    (tmp_path / "slimrt.lock").write_text(Lock(frozenset({"arrays/numpy"}), bundle=recipe).to_toml())
    assert read_lock(tmp_path / "slimrt.lock").bundle == recipe


def test_the_project_gives_a_table_with_paths_from_its_own_folder(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.slimrt.bundle]\nnumpy-wheel = "own.whl"')
    assert project_settings(tmp_path)["bundle"] == {"numpy-wheel": str(tmp_path / "own.whl")}
    (tmp_path / "pyproject.toml").write_text("[tool.slimrt.bundle]\npython = 3.10")
    with pytest.raises(BuildError, match="must be in quotes"):
        project_settings(tmp_path)
