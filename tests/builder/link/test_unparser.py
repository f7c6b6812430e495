import ast

import pytest

from slimrt_builder.link.unparser import unparse


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("table[(*key, 2)]", "table[(*key, 2)]"),
        ("f'{key!r:>9}'", "f'{key!r:>9}'"),
        ("""f"{{{'-'.join('ab')!r:>{key[0] + 7}}}}" """, "'{{{!r:>{}}}}'.format('-'.join('ab'), key[0] + 7)"),
    ],
)
def test_source_is_for_python_310_and_means_the_same(source, written):
    names = {"key": [1], "table": {(1, 2): "found"}}
    assert unparse(ast.parse(source)) == written
    assert eval(written, names) == eval(source, names)
