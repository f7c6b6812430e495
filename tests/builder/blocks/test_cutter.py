"""What `--granularity block` cuts from a module, and what it must leave."""

import ast
import sys
import textwrap

import pytest

from slimrt.components import cut_branch
from slimrt.errors import LeftOut
from slimrt_builder.blocks.cutter import cut_modules
from slimrt_builder.blocks.lines import Lines, cuttable_modules
from slimrt_builder.catalogue.source import runtime_modules
from slimrt_tracer.blocks import source_digest, spell_lines

MODULE = "ops.sample"
# Code that is shorter than the `raise` that would replace it stays.
LONG = repr("long " * 20)
# These answer whether a model can run, hand the error to a callback, or fall back to numpy's kernels.
# Nothing is cut from a wheel that holds the tuner.
MAY_CATCH = ("api.modules.backend", "api.background", "providers.", "tuning.search.")


@pytest.fixture
def cut(monkeypatch):
    """The function `f` of a module, after cutting what the traced calls did not run."""

    def cut(source, *traced, whole=()):
        source = textwrap.dedent(source).replace("LONG", LONG)
        monkeypatch.setitem(runtime_modules(), MODULE, source)
        monkeypatch.setattr("slimrt_builder.blocks.cutter.cuttable_modules", lambda: [MODULE])
        lines = Lines({(MODULE, source_digest(source)): lines_run(source, traced)})
        text = cut_modules(lines, whole)[MODULE].replace("from ..components", "from slimrt.components")
        return load(text)

    return cut


def load(source):
    namespace = {}
    exec(compile(source, MODULE, "exec"), namespace)
    return namespace["f"]


def lines_run(source, arguments):
    function, lines, previous = load(source), set(), sys.gettrace()

    def note(frame, event, _):
        if event == "line" and frame.f_code.co_filename == MODULE:
            lines.add(frame.f_lineno)
        return note

    sys.settrace(note)
    try:
        for argument in arguments:
            function(argument)
    finally:
        sys.settrace(previous)
    return frozenset(lines)


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("if x: \n  return LONG\n return 0", id="if"),
        pytest.param("if not x: \n  return 0\n elif x > 5:\n  return 5\n else:\n  return LONG", id="elif"),
        pytest.param("if not x: \n  y = 0\n elif x:\n  y = LONG\n return y", id="whole elif"),
        pytest.param("if not x: \n  return 0\n return LONG", id="after a return"),
        pytest.param("for _ in range(x): \n  return LONG\n return 0", id="loop"),
        pytest.param("match x:\n  case 0:\n   return 0\n  case _:\n   return LONG", id="match"),
        pytest.param("def g():\n  return LONG\n return g() if x else 0", id="closure"),
        pytest.param("def g():\n  if x:\n   yield LONG\n return len([*g()])", id="only yield"),
        pytest.param("return C().m() if x else 0\nclass C:\n def m(self):\n  return LONG", id="method"),
    ],
)
def test_branch_that_never_ran_raises_and_the_others_still_run(cut, body):
    function = cut(f"def f(x):\n {body}", 0)
    assert function(0) == 0
    with pytest.raises(LeftOut, match=r"--keep block/ops\.sample/[fC]\n.* at line \d"):
        function(1)


def test_errors_are_kept_with_the_code_that_words_them(cut):
    source = """
        def describe(x):
            return f"{x} is too " + LONG
        def f(x):
            if x:
                raise ValueError(describe(x) + LONG)
    """
    with pytest.raises(ValueError, match="1 is too long"):
        cut(source, 0)(1)


@pytest.mark.parametrize(
    "body",
    [
        "if sys.maxsize * x:\n  return other(LONG)",
        "if not x or not hasattr(x, 'real'):\n  return 0\n return other(LONG)",
        "return other(LONG) if x and x.flags else 0",
        "try:\n  return 1 / (1 - x)\n except ZeroDivisionError:\n  return other(LONG)",
    ],
)
def test_branch_that_another_platform_might_take_is_kept_with_what_it_calls(cut, body):
    class One(int):
        flags = True

    source = f"import sys\ndef other(text):\n return text + LONG\ndef f(x):\n {body}"
    assert cut(source, 0)(One(1)).count("long") == 40


def test_block_that_is_kept_by_hand_is_whole_with_what_it_calls(cut):
    source = "def g():\n return LONG\ndef f(x):\n if x:\n  return g() + LONG"
    assert cut(source, 0, whole=[f"block/{MODULE}/f"])(1).count("long") == 40


def test_runtime_compiles_even_if_nothing_ran():
    imported = {
        (module, source_digest(runtime_modules()[module])): frozenset({1}) for module in cuttable_modules()
    }
    sources = cut_modules(Lines(imported), ())
    assert len(sources) == len(imported)
    for module, source in sources.items():
        compile(source, module, "exec")


def reraises_left_out(handler):
    """Whether it always raises again, or does so for LeftOut before it can return."""
    for statement in handler.body:
        match statement:
            case ast.If(ast.BoolOp(ast.Or(), tests), [ast.Raise(None)]):
                if f"isinstance({handler.name}, LeftOut)" in map(ast.unparse, tests):
                    return True
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            break
    return ast.unparse(handler.body[-1]) == "raise"


def test_no_handler_turns_a_cut_branch_into_a_result():
    catching = {kind.__name__ for kind in type(cut_branch("a/b", 1)).__mro__}
    swallowing = set()
    for module, source in runtime_modules().items():
        for statement in ast.walk(ast.parse(source)) if "except" in source else ():
            for handler in getattr(statement, "handlers", ()):
                caught = ast.walk(handler.type or ast.Name("BaseException"))
                if catching & {getattr(node, "id", getattr(node, "attr", "")) for node in caught}:
                    if not reraises_left_out(handler):
                        swallowing.add(module)
                    break
    assert not [module for module in swallowing if not module.startswith(MAY_CATCH)]


def test_lines_survive_being_spelled():
    assert spell_lines({9, 1, 2, 3, 7, 10}) == "1-3 7 9-10"
    lines = Lines({("a.b", "h1"): frozenset({1, 2, 3, 7}), ("c", "h2"): frozenset()})
    assert Lines.from_facts(["slimrt/1", *lines.facts()], "here") == lines
