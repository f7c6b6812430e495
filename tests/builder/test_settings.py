"""Flags, lock files and [tool.slimrt], and which of them wins."""

import json

import pytest

from slimrt_builder.errors import BuildError
from slimrt_builder.lock import Lock, read_lock
from slimrt_builder.settings import parse_size, project_settings
from tests.support.wheels import slimrt

RELU, ERF = "kernel/ai.onnx/Relu/6", "kernel/ai.onnx/Erf/9"
LOCK = Lock(frozenset({"format/onnx", "arrays/numpy", RELU}), name="locked")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes the table, and moves to a folder below it."""

    def project(table):
        (tmp_path / "pyproject.toml").write_text(f"[tool.slimrt]\n{table}\n")
        return tmp_path

    (tmp_path / "app.config").write_text("ai.onnx;17;Relu\n")
    (tmp_path / "below").mkdir()
    monkeypatch.chdir(tmp_path / "below")
    return project


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("40kB", 40_000),
        ("1.5MB", 1_500_000),
        ("64KiB", 65_536),
        ("123", 123),
        ("2 mib", 2**21),
        ("4.1k", 4100),
    ],
)
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["", "kB", "-1", "1,5MB", "40 bits", "1e3"])
def test_what_is_no_size(text):
    with pytest.raises(BuildError, match="is not a size"):
        parse_size(text)


def test_project_gives_everything_and_flags_win(project):
    folder = project(
        f'sources = ["app.config"]\noutput = "dist"\nname = "ours"\ngranularity = "op"\nkeep = ["{ERF}"]\n'
        'max-size = "1kB"'
    )
    result = slimrt("build", "--max-size", "1MB", "--granularity", "kernel", "--json")
    report = json.loads(result.out)
    (wheel,) = (folder / "dist").glob("ours-*.whl")
    assert (report["granularity"], report["wheel_bytes"]) == ("kernel", wheel.stat().st_size)
    assert {RELU, ERF} <= set(report["components"])


def test_lock_beats_the_project_and_says_so(project):
    folder = project('name = "ours"')
    (folder / "slimrt.lock").write_text(LOCK.to_toml())
    result = slimrt("build", folder / "slimrt.lock", "--json")
    assert json.loads(result.out)["name"] == "locked" and "--name ours" in result.err


def test_wheel_over_its_budget_is_not_left_behind(project):
    folder = project('sources = ["app.config"]\nmax-size = 5000')
    result = slimrt("build", "--json")
    assert result.status == 1 and "over the --max-size of 5,000" in json.loads(result.out)["error"]
    assert not list(folder.rglob("*.whl"))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("max_size = 1", "no setting 'max_size'. Did you mean 'max-size'"),
        ('max-size = "small"', "'small' is not a size"),
        ('granularity = "line"', "'line' is no granularity"),
        ("name = 3", "name must be a string"),
        (f'keep = "{ERF}"', "keep must be a list of strings"),
        ('keep = ["kernel/ai.onnx/Erf/8"]', f"Did you mean {ERF}"),
        ('shape = { x = ["n"] }', "shape.x must be a list of integers"),
        ("name =", "is not TOML"),
    ],
)
def test_bad_setting_is_refused_with_its_file(project, table, cause):
    with pytest.raises(BuildError, match=rf"pyproject\.toml.*{cause}"):
        project_settings(project(table))


def test_lock_reads_back_and_is_refused_wherever_it_is_cut(tmp_path):
    lock = Lock(LOCK.needed, "a", granularity="op", keep=frozenset({ERF}))
    path, text = tmp_path / "slimrt.lock", lock.to_toml()
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_lock(path) == lock
    for length in range(len(text.rstrip())):
        path.write_text(text[:length])
        with pytest.raises(BuildError, match="cut off"):
            read_lock(path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("granularity", "granulation", "does not know: 'granulation'"),
        ('"kernel"', '"line"', "'line' is no granularity"),
        ("Relu/6", "Relu/99", "'kernel/ai.onnx/Relu/99', which is no component"),
        (f'"{RELU}"', "6", "components must be a list of strings"),
    ],
)
def test_bad_lock_is_refused(tmp_path, old, new, cause):
    (tmp_path / "a.lock").write_text(LOCK.to_toml().replace(old, new, 1))
    with pytest.raises(BuildError, match=rf"a\.lock.*{cause}"):
        read_lock(tmp_path / "a.lock")
