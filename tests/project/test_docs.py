"""All that the manual names exists, and its examples run."""

import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache

import pytest
from markdown_it import MarkdownIt

from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.cli.demo import DEMO_WORKLOAD
from tests.support.drivers import needs_unix, vacant_service
from tests.support.native import needs_native
from tests.support.wheels import slimrt
from tests.support.workloads import ROOT

README, MANUAL = ROOT / "README.md", sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", ROOT / "examples/README.md", *MANUAL]
FOLDERS = "runtime_full", "tracer", "builder", "scripts", "tests", "examples", "docs", "generated", ".ci"
# What pages name that is not the project's: the reader's own files, and other tools' words.
FOREIGN = {
    "app.py", "check.py", "acme_driver.py", "bundle/", "index/", "slimrt.Diff", "diff.c",
    "c/diff/name",
    "--platform", "--python-version",
    "manylinux2014_x86_64", "OrtValueVector", "get_tuning_results", "set_tuning_results",
}  # fmt: skip
# test_guide.py and test_contributing.py follow the two guides, whose examples are no plain programs.
GUIDES = "writing-a-driver.md", "contributing.md"
APP = """
import numpy as np
import onnxruntime

print(onnxruntime.InferenceSession("model.onnx").run(None, dict(np.load("feed.npz"))))
"""


def over(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def spans(page):
    return [span for token in tokens(page) for span in token.children or ()]


def inline_code(page):
    return {span.content for span in spans(page) if span.type == "code_inline"}


def words(page):
    """Those of inline code, and of commands and data in blocks."""
    blocks = [token.content for token in tokens(page) if token.info in ("sh", "text")]
    return {word for code in [*inline_code(page), *blocks] for word in code.split()} - FOREIGN


@cache
def project_paths():
    return [path for name in FOLDERS for path in (ROOT / name, *(ROOT / name).rglob("*"))]


@cache
def source_words():
    files = [path for path in project_paths() if path.suffix in (".py", ".c", ".h", ".toml")]
    texts = (path.read_text(encoding="utf-8") for path in [*files, ROOT / "pyproject.toml"])
    return {word for text in texts for word in re.findall(r"\w+", text)}


def local_links(page):
    """The file and the anchor of each link and image."""
    addresses = filter(None, (span.attrGet("href") or span.attrGet("src") for span in spans(page)))
    parts = (address.partition("#") for address in addresses if "://" not in address)
    return {((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts}


def anchors(page):
    """Those that GitHub gives the headings."""
    pairs = zip(tokens(page), tokens(page)[1:])
    titles = (text.content for opening, text in pairs if opening.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def examples(page):
    """Its blocks of commands and of Python, but for those after a comment that says why they are not run."""
    return [
        block
        for before, block in zip(tokens(page), tokens(page)[1:])
        if block.info in ("sh", "python") and not before.content.startswith("<!-- not run: ")
    ]


@over(PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    broken = {
        (file, anchor)
        for file, anchor in local_links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    }
    assert not broken


def test_readme_leads_to_every_page():
    assert set(MANUAL) <= {file for file, _ in local_links(README)}


def test_pages_that_the_code_names_exist():
    texts = (path.read_text(encoding="utf-8") for path in project_paths() if path.suffix in (".py", ".tsv"))
    named = {ROOT / name for text in texts for name in re.findall(r"\bdocs/[\w-]+\.md", text)}
    assert named <= set(MANUAL)


@over(PAGES)
def test_component_ids_exist(page):
    kinds = "|".join({id.partition("/")[0] for id in full_catalogue()})
    ids = {word for word in words(page) if re.fullmatch(rf"({kinds})/([\w.]+/)*\w+", word)}
    assert ids <= set(full_catalogue())


def test_api_page_names_every_pass():
    named = inline_code(ROOT / "docs/api.md") | inline_code(ROOT / "docs/tuning.md")
    assert {id.removeprefix("pass/") for id in full_catalogue() if id.startswith("pass/")} <= named


@over(PAGES)
def test_paths_exist(page):
    """A path may leave out its first folders."""
    pattern = rf"({'|'.join(map(re.escape, FOLDERS))})/[a-z\d_./-]+|[a-z\d_/]+(/|\.(pyi?|c|h|md))"
    paths = {word.rstrip("/") for word in words(page) if re.fullmatch(pattern, word)}
    known = [path.as_posix() for path in project_paths()]
    assert not {path for path in paths if not any(name.endswith(f"/{path}") for name in known)}


@over(PAGES)
def test_modules_and_their_members_exist(page):
    names = {
        match[0] for word in words(page) if (match := re.match(r"slimrt(_driver|_tracer)?(\.\w+)+", word))
    }
    # The lock file, and ops of slimrt's own domain, are spelt alike.
    ops = {f"slimrt.{id.split('/')[2]}" for id in full_catalogue() if id.startswith("kernel/slimrt/")}
    for name in names - {"slimrt.lock", *ops}:
        pkgutil.resolve_name(name)


@over(PAGES)
def test_names_and_environment_variables_exist(page):
    names = {code for code in inline_code(page) - FOREIGN if re.fullmatch(r"[A-Za-z_]\w*", code)}
    variables = re.findall(r"\bSLIMRT_\w+", page.read_text(encoding="utf-8"))
    assert {*names, *variables} <= source_words()


@cache
def known_flags():
    """Those of every argument parser. A switch that can be turned off has both forms."""
    sources = (
        path for path in project_paths() if path.suffix == ".py" and ROOT / "tests" not in path.parents
    )
    texts = (path.read_text(encoding="utf-8") for path in sources)
    calls = (call for text in texts for call in re.findall(r'\badd\w*\(\s*(?:"-\w",\s*)?"--[^)]+', text))
    flags = set()
    for call in calls:
        for name in re.findall(r'"--([\w-]+)"', call):
            flags |= {f"--{name}", f"--no-{name}"} if "BooleanOptionalAction" in call else {f"--{name}"}
    return flags


@over(PAGES)
def test_flags_exist(page):
    assert {word for word in words(page) if re.fullmatch(r"--\w[\w-]*", word)} <= known_flags()


class Reader:
    """Types a page's examples in a folder with the demo's model. `pip` and `python` are an application's."""

    def __init__(self, service, monkeypatch):
        self.service, self.folder = service, service.folder
        self.program = ""
        shutil.copy(DEMO_WORKLOAD / "model.onnx", self.folder)
        shutil.copy(DEMO_WORKLOAD / "zero_to_nine.npz", self.folder / "feed.npz")
        (self.folder / "app.py").write_text(APP)
        monkeypatch.chdir(self.folder)
        monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
        monkeypatch.setenv("SLIMRT_DRIVER_STATE", service.environment["SLIMRT_DRIVER_STATE"])

    def python(self, *arguments):
        """What was installed hides the full runtime and onnxruntime. A warning, as of a fallback, fails."""
        environment = os.environ | {"PYTHONPATH": str(self.folder / "site")}
        done = subprocess.run(
            [sys.executable, "-W", "error", *arguments], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr

    def type(self, line):
        match shlex.split(line, comments=True):
            case ["slimrt", "driver", "serve", "--backend", backend, "--socket", socket, "&"]:
                self.service.socket = self.folder / socket
                self.service.start(backend, command=[sys.executable, "-m", "slimrt_builder.cli", "driver"])
            case ["slimrt", *arguments]:
                result = slimrt(*arguments)
                assert result.status == 0, f"{line}\n{result.err}"
            case ["pip", "install", pattern]:
                (wheel,) = self.folder.glob(pattern)
                self.python("-W", "ignore", "-m", "pip", "install", "--no-deps", "--target", "site", wheel)
            case ["python", *arguments]:
                self.python(*arguments)
            case _:
                pytest.fail(f"no way to run: {line}")

    def follow(self, block):
        if block.info == "python":
            self.program += block.content
            self.python("-c", self.program)
        else:
            for line in block.content.splitlines():
                self.type(line)


@pytest.mark.slow
@needs_unix
@needs_native
@over([page for page in PAGES if page.name not in GUIDES and examples(page)])
def test_examples_run(page, monkeypatch):
    with vacant_service() as service:
        reader = Reader(service, monkeypatch)
        for block in examples(page):
            reader.follow(block)
