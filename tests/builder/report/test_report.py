"""`slimrt report`, and the forms that reports take."""

import csv
import json
import shutil
from itertools import combinations

import onnx
import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from slimrt_builder.link.package import package_files
from slimrt_builder.lock import read_lock
from slimrt_builder.outputs.wheel import unpack
from slimrt_builder.report import markdown, treemap, usage
from slimrt_builder.report.breakdown import break_down
from slimrt_builder.report.tables import Table, factor, format_seconds
from slimrt_tracer.trace_file import Trace, Usage
from tests.support.environments import CHROMIUM_OFFLINE, require
from tests.support.models import parse
from tests.support.wheels import build, slimrt

ERF, RELU = "kernel/ai.onnx/Erf/9", "kernel/ai.onnx/Relu/6"
HOSTILE = "=<img src=x onerror=alert(1)>|[a](b) @all \u202e" + "W" * 90 + ".onnx"


def save(path, body, shape="n, 3"):
    onnx.save(parse(f"g (float[{shape}] x) => (float[{shape}] y) {{ {body} }}"), path)
    return path


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A build's folder, and the Markdown that the build printed."""
    folder = tmp_path_factory.mktemp("built")
    model = save(folder / HOSTILE, "e = Erf(x)\n y = Neg(e)")
    result = slimrt("build", model, "-o", folder / "dist", "--markdown")
    assert result.status == 0, result.err
    return folder / "dist", result.out


@pytest.fixture(scope="module")
def compared(built, tmp_path_factory):
    """The folder and the JSON of a report on that build and on a model."""
    folder = tmp_path_factory.mktemp("compared")
    model = save(folder / HOSTILE, "r = Relu(x)\n y = Neg(r)")
    result = slimrt("report", built[0], model, "-o", folder, "--json")
    assert result.status == 0, result.err
    return folder, json.loads(result.out)


def test_workloads_are_measured_alone_and_together(built, compared):
    report = compared[1]
    (first, second), together, full = report["workloads"], report["together"], report["full"]
    assert (first["build"], second["build"]) == ("dist", HOSTILE)
    assert ERF in set(first["component_ids"]) - set(second["component_ids"])
    assert first["wheel_bytes"] == next(built[0].glob("*.whl")).stat().st_size
    assert (first["ops"], second["ops"], together["ops"]) == (2, 2, 3)
    assert together["components"] == len({*first["component_ids"], *second["component_ids"]})
    assert second["wheel_bytes"] < together["wheel_bytes"] < full["wheel_bytes"]
    assert together["factor"] == round(full["wheel_bytes"] / together["wheel_bytes"], 2)


def test_csv_has_the_same_rows_and_no_formula(compared):
    folder, report = compared
    rows = list(csv.DictReader((folder / "sizes.csv").read_text().splitlines()))
    assert [row["build"] for row in rows] == ["dist", f"'{HOSTILE}", "together", "full runtime"]
    assert int(rows[2]["closure_bytes"]) == report["together"]["closure_bytes"]


def test_one_lock_file_has_no_row_for_together(built):
    out = slimrt("report", built[0] / "slimrt.lock", "--markdown").out
    assert "| **slimrt.lock** | **2** |" in out and "full runtime" in out and "together" not in out


def test_report_refuses_what_it_cannot_read_and_spares_a_builds_folder(built, tmp_path):
    absent = slimrt("report", tmp_path / "absent.onnx", "-o", tmp_path / "out")
    assert absent.status == 1 and "absent.onnx" in absent.err and not (tmp_path / "out").exists()
    assert "holds a build" in slimrt("report", built[0], "-o", built[0]).err


def test_the_treemap_accounts_for_every_byte(built, compared):
    (wheel,) = built[0].glob("*.whl")
    lock = read_lock(built[0] / "slimrt.lock")
    breakdown = break_down(lock, package_files(lock))
    assert sum(treemap.totals(breakdown.wheel).values()) == sum(map(len, unpack(wheel).values()))
    assert breakdown.wheel["ops"]["gelu"] > 0 and "machine code" not in breakdown.wheel
    dependencies = sum(treemap.totals(breakdown.dependencies).values())
    assert dependencies == compared[1]["workloads"][0]["dependency_bytes"]


def test_tiles_are_in_proportion_and_do_not_overlap():
    groups = {"a": {"x": 500, "y": 200, "empty": 0}, "b": {"x": 197, "y": 100, "z": 2, "w": 1}, "c": {}}
    tiles = list(treemap.tiles(groups, aspect=2))
    assert [tile.name for tile in tiles] == ["x", "y", "x", "y", "2 others"]
    for _, _, _, size, (left, top, width, height) in tiles:
        assert width * height == pytest.approx(10 * size)
        assert max(left + width, top + height) < 100.001
    for a, b in combinations((tile.box for tile in tiles), 2):
        across = min(a.left + a.width, b.left + b.width) - max(a.left, b.left)
        down = min(a.top + a.height, b.top + b.height) - max(a.top, b.top)
        assert min(across, down) < 1e-9


def test_components_are_grouped_by_who_needs_them():
    groups = usage.by_workload("abcd", {"x": {"a", "b", "c"}, "y": {"a", "b"}, "z": {"a"}})
    assert [*groups.items()] == [
        ("Needed by every workload", ["a"]),
        ("Needed by x and y", ["b"]),
        ("Needed only by x", ["c"]),
        ("Kept for no model in particular", ["d"]),
    ]


def test_hottest_kernels_leave_out_loading_and_what_holds_other_nodes():
    trace = Trace()
    times = {RELU: 1, ERF: 3, "kernel/ai.onnx/If/1": 4, "format/onnx": 9}
    trace.components = {name: Usage(total=total, count=1) for name, total in times.items()}
    assert [(hot.name, hot.share) for hot in usage.hottest(trace)] == [(ERF, 0.75), (RELU, 0.25)]


def test_figures_keep_about_three_digits():
    assert [factor(7, 2), factor(2469, 2), factor(1, 0)] == ["3.5x", "1,234x", ""]
    assert [*map(format_seconds, (0.00042, 0.0123, 0.456, 1.5))] == ["0.42 ms", "12.3 ms", "456 ms", "1.50 s"]


@pytest.mark.parametrize("name", ["a|b", "<b>x</b>", "![a](b)", "`a` *b* _c_ ~~d~~", "&amp; \\", "# a\n- b"])
def test_markdown_shows_a_name_as_it_is(name):
    tokens = MarkdownIt("js-default", {"html": True}).parse(markdown.table(Table(["name"], [[name]])))
    _, cell = (token for token in tokens if token.type == "inline")
    assert {child.type for child in cell.children} == {"text"}
    assert cell.children[0].content.replace("\u2060", "") == name.replace("\n", " ")


def test_markdown_of_a_build_opens_with_the_verdict(built):
    html = MarkdownIt("js-default", {"html": True}).render(built[1])
    assert html.startswith("<h3>A ") and "<strong>Verified" in html and "OpenVINO" in html
    assert not any(markup in html for markup in ("<img", "<a ", "@all", "\u202e"))


@pytest.mark.slow
def test_native_report_has_machine_code_and_says_what_stays_on_numpy(tmp_path):
    model = save(tmp_path / "m.onnx", "p = MatMul(x, x)\n y = Hardmax(p)", "512, 512")
    wheel = build(tmp_path / "dist", model, "--target", "host")
    page = (wheel.parent / "report.html").read_text()
    assert "1 of 2 nodes native, in 1 group" in page and "<code>Hardmax</code> on numpy" in page
    (row,) = json.loads(slimrt("report", wheel.parent, "--json").out)["workloads"]
    assert row["machine_code_bytes"] == sum(
        len(content) for name, content in unpack(wheel).items() if "/lib/" in name
    )
    model = save(tmp_path / "rounding.onnx", "h = Cast<to = 16>(x) y = Cast<to = 1>(h)")
    assert "needs numpy" in slimrt("report", model, "--target", "host", "--no-numpy").err


@pytest.mark.slow
def test_report_without_numpy_agrees_with_the_build(tmp_path):
    model, flags = save(tmp_path / "m.onnx", "y = Relu(x)"), ("--target", "host", "--no-numpy")
    wheel = build(tmp_path / "dist", model, *flags)
    rows = json.loads(slimrt("report", model, wheel.parent, *flags, "--json").out)["workloads"]
    assert [(row["wheel_bytes"], row["dependency_bytes"]) for row in rows] == [(wheel.stat().st_size, 0)] * 2


@pytest.fixture(scope="module")
def browser():
    chromium = require(shutil.which("chromium"), "chromium")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=CHROMIUM_OFFLINE)


@pytest.mark.parametrize("report", ["built", "compared"])
def test_page_is_offline_inert_and_fits_a_phone(report, browser, request):
    address = (request.getfixturevalue(report)[0] / "report.html").as_uri()
    # The page's own policy would hide a request or a script that it should never have held.
    page, requests = browser.new_page(viewport={"width": 360, "height": 640}, bypass_csp=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
    assert requests == [address]
    assert page.locator("script, img, a, link, iframe").count() == 0
    assert HOSTILE.replace("\u202e", "\\u202e") in page.inner_text("body")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
