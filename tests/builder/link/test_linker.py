"""The linker, on tiny programs. Each is run after linking, so what is asserted is behaviour."""

import ast
import textwrap

import pytest

from slimrt_builder.catalogue import source as runtime_source
from slimrt_builder.link.attributes import short_attributes
from slimrt_builder.link.linker import Linker
from slimrt_builder.link.parameters import find_callers, make_positional


@pytest.fixture
def link(monkeypatch):
    def link(**modules):
        sources = {name: textwrap.dedent(source) for name, source in modules.items()}
        monkeypatch.setattr(runtime_source, "runtime_modules", lambda: sources)
        text, names = Linker(sources).link(["app:main"])
        namespace = {}
        exec(text, namespace)
        return namespace[names["app:main"]](), text

    return link


def test_only_what_is_reached_stays(link):
    result, text = link(
        app="""
            import json, math
            from . import tools
            def main():
                from .late import lazily
                spare = tools.used(math.pi)
                return spare, lazily()
            def spare(): return json
        """,
        tools="FACTOR = 2\ndef used(x): return int(x) * FACTOR\ndef unused(): ...",
        late="def lazily(): return 'late'\ndef never(): ...",
    )
    assert result == (6, "late")
    assert not any(name in text for name in ("json", "def spare", "unused", "never"))


def test_simple_statements_share_a_line_and_their_headers(link):
    result, text = link(
        app="""
            def main():
                total = 0
                for number in range(5):
                    if number % 2:
                        total += number
                    else:
                        total *= 2
                        total += 1
                return total
        """
    )
    assert result == 17
    assert "\t\tif b%2:a+=b\n\t\telse:a*=2;a+=1\n" in text


def test_a_shared_line_stays_short_enough_for_a_traceback(link):
    result, text = link(app="def main():\n    total = 0\n" + "    total += 1000\n" * 100 + "    return total")
    assert result == 100_000
    assert 40 < max(map(len, text.splitlines())) <= 120


def test_only_attributes_that_nothing_else_can_name_are_shortened():
    internal = """
class Cache:
    __slots__ = ("_slot",)
    _default = 1
    def _method(self, other):
        self._own = self._slot = self._default = self._shared = self._shown = self._method = self.plain = 0
        return self._own, other._shared, self._inherited, other.A
"""
    assert short_attributes([ast.parse(internal)], [ast.parse("self._shown = 1")]) == {"_own": "B"}


def test_shortening_keeps_keywords_strings_and_closures(link):
    result, text = link(
        app="""
            def scaled(values, /, factor, *, a=1):
                def note():
                    nonlocal calls
                    calls += 1
                calls, longer_name = 0, [max(item, a) * factor for item in values]
                note()
                match longer_name:
                    case [first, *others] if 1 .real:
                        return f"{first:>3} , {len(others)}", 'it\\'s "a , b"', calls
            def main(): return scaled([1, 2], factor=3, a=2)
        """
    )
    assert result == ("  6 , 1", 'it\'s "a , b"', 1)
    assert not any(name in text for name in ("values", "longer_name", "others", " = "))


def test_variables_get_short_names_and_functions_and_classes_keep_theirs(link):
    result, text = link(
        app="""
            LONG_NAME, _cache = 2, {}
            class A: B = 5
            def _helper(C=3): return A.B * LONG_NAME * C
            def main(): return _cache.setdefault("LONG", _helper())
        """
    )
    assert result == 30
    assert "LONG_NAME" not in text and "_cache" not in text
    assert "def _helper(" in text and "class A:" in text


def test_a_function_that_is_often_named_gets_an_alias_and_tracebacks_keep_its_name(link):
    result, text = link(
        app="""
            import sys
            def innermost_function(): return sys._getframe().f_code.co_name
            def main(): return {innermost_function(), innermost_function(), innermost_function()}
        """
    )
    assert result == {"innermost_function"}
    assert text.count("innermost_function") == 2


@pytest.mark.parametrize(
    ("uses", "expected"),
    [
        ("map(f, a, b)", "f(first, second, /)"),
        ("partial(f, second=2)", "f(first, /, second)"),
        ("def g(**options): pass\ng(second=2)\nh = f", "f(first, /, second)"),
        ("f(**options)", "f(first, second)"),
    ],
)
def test_an_internal_function_keeps_the_parameters_that_any_call_could_name(uses, expected):
    (function,) = ast.parse("def f(first, second): ...").body
    make_positional(function, find_callers([ast.parse(uses)]), is_internal=True)
    assert ast.unparse(function).startswith(f"def {expected}:")


@pytest.mark.parametrize(
    ("uses", "expected"),
    [
        ("f(1, 2)", "f(first, second, /)"),
        ("tools.f(1, second=2)", "f(first, /, second)"),
        ("f(**options)", "f(first, second)"),
        ("partial(f, second=2)", "f(first, second)"),
        ("__all__ = ['f']", "f(first, second)"),
        ("from .tools import f as g", "f(first, second)"),
    ],
)
def test_only_parameters_that_no_caller_can_name_become_positional(uses, expected):
    (function,) = ast.parse("def f(first, second): ...").body
    make_positional(function, find_callers([ast.parse(uses)]))
    assert ast.unparse(function).startswith(f"def {expected}:")


def test_markers_counters_docstrings_and_types_go(link):
    result, text = link(
        app='''
            """Module."""
            from __future__ import annotations
            from typing import NamedTuple
            from . import itt
            from .markers import op
            TYPE_CHECKING = False
            if TYPE_CHECKING:
                from elsewhere import Tensor
            class Pair(NamedTuple):
                left: Tensor
                right: int = 2
            @op("Relu", since=6)
            def main(x: Tensor = 1) -> Tensor:
                """Function."""
                itt.see("a")
                with itt.loading("b"):
                    pair: Tensor = Pair(x)
                if itt.collector:
                    pair = None
                return tuple(pair)
        ''',
        itt="",
        markers="",
    )
    assert result == (1, 2)
    assert not any(word in text for word in ("Module", "Function", "itt", "Relu", "Tensor", "TYPE_CHECKING"))


@pytest.mark.parametrize(
    ("app", "expected"),
    [
        (
            "from .other import twin as far\ndef twin(): return 1\ndef main(): return twin(), far()",
            (1, "other"),
        ),
        ("from . import other\ndef main():\n twin = other.twin()\n return twin", "other"),
        ("from .other import abs as ours\ndef main(): return ours(-1), abs(-1)", ("ours", 1)),
        ("from .other import twin\ndef main(): return [twin for twin in twin()][0], twin()", ("o", "other")),
        (
            "from .other import twin\nclass C:\n twin = staticmethod(twin)\ndef main(): return C.twin()",
            "other",
        ),
        (
            "from .other import twin\nclass C:\n def twin(_): return twin()\ndef main(): return C().twin()",
            "other",
        ),
        ("from .other import twin\ndef main(twin=twin): return f'{twin()}!'", "other!"),
        ("from .other import Base\nclass Child(Base): pass\ndef main(): return Child.size", 3),
        (
            "from .other import total\nfrom math import fsum as prod\ndef main(): return prod([5]), total()",
            (5, 6),
        ),
        ("from .other import bump\ncount = 9\ndef main(): return count, bump(), bump(), count", (9, 1, 2, 9)),
    ],
)
def test_linking_keeps_the_meaning_of_names_that_collide(link, app, expected):
    other = """
        from math import prod
        count = 0
        class Base: size = 3
        def twin(): return "other"
        def abs(x): return "ours"
        def total(): return prod([2, 3])
        def bump():
            global count
            count += 1
            return count
    """
    assert link(app=app, other=other)[0] == expected
