"""--instruction-sets, and how small a real model's closure is."""

import re
import shutil
import sys
import zipfile

import numpy as np
import onnx
import pytest

from scripts.zoo import zoo
from slimrt.providers.native.toolchain.host import usable_instruction_sets
from slimrt_builder import api
from slimrt_builder.instruction_sets import parse_instruction_sets, sets_for
from slimrt_builder.lock import Lock, read_lock
from slimrt_builder.settings import project_settings
from slimrt_builder.targets import PLATFORMS, platform_of
from tests.support.environments import require
from tests.support.guests import Guest
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.networks import noise
from tests.support.workloads import zoo_model

on_x86_linux = pytest.mark.skipif(
    platform_of("host") != PLATFORMS["linux-x86_64"], reason="it names x86's sets"
)
RUN = "import slimrt; print(slimrt.InferenceSession({!r}).run(None, {{'x': [[1.0] * 40]}})[0].shape)"


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "native")
    text = "g (float[n, 40] x) => (float[n, 24] y) { p = MatMul(x, w)  y = Sigmoid(p) }"
    onnx.save(parse(text, weights={"w": noise(40, 24)}), path := tmp_path / "model.onnx")
    return path


def sets_in(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {
            *re.findall(r"slimrt_gemm_(\w+)\0", archive.read("slimrt/lib/libslimrt.so").decode("latin-1"))
        }


@pytest.mark.parametrize(
    ("text", "sets"), [("avx2", ("avx2",)), (" AVX-512, baseline", ("baseline", "avx512")), ("all", ())]
)
def test_names_as_users_type_them(text, sets):
    assert parse_instruction_sets(text) == sets


def test_an_unknown_name_is_refused_with_the_known_ones():
    with pytest.raises(api.BuildError, match=r"'sse4' is no instruction set; choose from baseline, avx2"):
        parse_instruction_sets("avx2,sse4")


def test_a_machine_with_none_of_the_chosen_sets_gets_all_of_its_own():
    assert sets_for("x86_64", ["avx2", "dotprod"]) == ["avx2"]
    assert sets_for("aarch64", ["avx2"]) == ["baseline", "dotprod", "i8mm"]
    assert sets_for("wasm32", ["avx2"]) == ["baseline"]


def test_the_choice_is_kept_in_lock_files_and_read_from_the_project(tmp_path):
    lock = Lock(frozenset({"format/onnx"})).with_choices({"instruction-sets": "avx2,baseline"})
    (tmp_path / "slimrt.lock").write_text(lock.to_toml())
    assert read_lock(tmp_path / "slimrt.lock").instruction_sets == ("baseline", "avx2")
    (tmp_path / "pyproject.toml").write_text('[tool.slimrt]\ninstruction-sets = ["avx2", "baseline"]')
    assert project_settings(tmp_path) == {"instruction-sets": "baseline,avx2"}


@needs_native
@on_x86_linux
def test_a_set_of_another_machine_is_refused(model, tmp_path):
    with pytest.raises(api.BuildError, match="dotprod is no instruction set of --target host"):
        api.build(model, output=tmp_path / "out", instruction_sets="dotprod")


@needs_native
@on_x86_linux
def test_a_build_for_less_than_this_cpu_has_is_verified_on_that(model, tmp_path):
    report = api.build(model, output=tmp_path / "out", no_numpy=True, instruction_sets="baseline")
    assert sets_in(report.wheels[0]) == {"baseline"}
    assert report.verification.feeds and not report.verification.not_run
    assert {"gemm", "formula", "runner"} <= report.breakdown.wheel["machine code"].keys()
    assert report.breakdown.wheel["machine code"].total() == report.sizes["slim"].machine_code_bytes


@pytest.mark.slow
@needs_native
@on_x86_linux
def test_a_build_for_more_than_this_cpu_has_says_what_was_not_run(model, tmp_path, monkeypatch):
    monkeypatch.setenv("SLIMRT_INSTRUCTION_SET", "avx2")
    report = api.build(model, output=tmp_path / "out", no_numpy=True, instruction_sets="avx512")
    assert sets_in(report.wheels[0]) == {"avx512"}
    assert "the libraries for avx512 were built but not run" in report.verification.summary


@pytest.mark.slow
@needs_native
@on_x86_linux
@pytest.mark.parametrize("no_numpy", [True, False])
def test_a_cpu_without_them_gets_numpy_or_an_error(model, no_numpy, tmp_path):
    require("avx2" in usable_instruction_sets(), "AVX2")
    report = api.build(model, output=tmp_path / "out", no_numpy=no_numpy, instruction_sets="avx2")
    shutil.unpack_archive(report.wheels[0], tmp_path / "site", "zip")
    old_machine = Guest(
        (require(shutil.which("qemu-x86_64"), "qemu-user"), "-cpu", "Nehalem", sys.executable)
    )
    program = RUN.format(str(tmp_path / "out/model.slim" if no_numpy else model))
    # OpenBLAS must find this CPU's kernels by itself.
    done = old_machine.run(
        "-c", program, path=[tmp_path / "site"], env={"OPENBLAS_CORETYPE": ""}, check=False
    )
    assert "this CPU has none of the --instruction-sets" in done.stderr
    assert (done.returncode, done.stdout) == ((1, "") if no_numpy else (0, "(1, 24)\n"))


@pytest.mark.slow
@needs_native
@on_x86_linux
@pytest.mark.parametrize(
    ("name", "options", "most"),
    [
        ("magika", {}, 170_000),
        pytest.param(
            "magika",
            {"instruction_sets": "avx2"},
            120_000,
            marks=pytest.mark.xfail(reason="its Python alone is over 110 kB", strict=True),
        ),
        ("ppocr-cls", {}, 200_000),
        ("orientation", {}, 200_000),
        ("minilm", {}, 200_000),
        ("orientation", {"target": "all", "embed": True, "vendor": "library/_runtime"}, 800_000),
    ],
)
def test_the_closure_of_a_real_model(name, options, most, tmp_path, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "native")
    monkeypatch.chdir(tmp_path)
    shutil.copy(zoo_model(name), "model.onnx")
    np.savez("feed.npz", **zoo.feeds(name, "trace")[0])
    report = api.build("model.onnx", inputs="feed.npz", no_numpy=True, **options)
    vendored = [file for file in tmp_path.glob("library/**/*") if file.is_file() and file.suffix != ".slim"]
    assert (sum(file.stat().st_size for file in vendored) or report.sizes["slim"].closure_bytes) <= most
