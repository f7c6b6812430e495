"""What `--instruction-sets` can name, from the runtime's table of them."""

import ast
from collections.abc import Sequence
from functools import cache

from .catalogue.source import parse, runtime_modules
from .errors import BuildError

CEILING_VARIABLE = "SLIMRT_INSTRUCTION_SET"
ALL = "all"


@cache
def _extensions() -> dict[str, dict[str, object]]:
    """By machine, the sets that go beyond its baseline, the best last."""
    for statement in parse(runtime_modules()["providers.native.toolchain.cpu"]).body:
        match statement:
            case ast.AnnAssign(ast.Name("_SETS"), _, ast.Dict() as table):
                return dict(ast.literal_eval(table))
    raise AssertionError("toolchain/cpu.py has no _SETS")


def known_sets() -> list[str]:
    return ["baseline", *(name for names in _extensions().values() for name in names)]


def parse_instruction_sets(text: str) -> tuple[str, ...]:
    """Those of a list such as "avx2,baseline", in a fixed order. None stands for all."""
    names = {name.strip().lower().replace("-", "") for name in text.split(",")}
    if unknown := names - {*known_sets(), ALL}:
        raise BuildError(
            f"{min(unknown)!r} is no instruction set; choose from {', '.join(known_sets())}, all"
        )
    return () if ALL in names else tuple(name for name in known_sets() if name in names)


def sets_for(machine: str, chosen: Sequence[str]) -> list[str]:
    """What a library is compiled for: the machine's sets that are chosen, or all if none of them is."""
    offered = ["baseline", *_extensions().get(machine, ())]
    return [name for name in offered if name in chosen] or offered
