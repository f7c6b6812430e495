"""The linker, on tiny programs. Each is run after linking, so what is asserted is behaviour."""

import textwrap

import pytest

from slimrt_builder.stripping import scopes
from slimrt_builder.stripping.linking import Linker


@pytest.fixture
def link(monkeypatch):
    def link(**modules):
        sources = {name: textwrap.dedent(source) for name, source in modules.items()}
        monkeypatch.setattr(scopes, "runtime_modules", lambda: sources)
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
