"""Writes the table of ops into docs/ops.md, from the kernels' markers: python -m scripts.ops_page"""

from itertools import groupby
from pathlib import Path

from slimrt_builder.catalogue.components import NUMPY, Kernel, Lowering, PlainKernel
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.selection import needs_of

PAGE = Path(__file__).parents[1] / "docs/ops.md"
# Passes make these ops for themselves; no exported model holds them.
INTERNAL_DOMAIN = "slimrt"
_START, _END = "<!-- generated: ops -->\n", "<!-- end -->"
_HEADER = "| op | opsets | needs numpy |\n|---|---|---|\n"


def ops_page() -> str:
    """Return the page with today's table between its markers."""
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(_START)
    return before + _START + _tables() + rest[rest.index(_END) :]


def _tables() -> str:
    kernels = [
        kernel
        for kernel in full_catalogue().values()
        if isinstance(kernel, Kernel) and kernel.domain != INTERNAL_DOMAIN
    ]
    kernels.sort(key=lambda kernel: (kernel.domain, kernel.op.lower(), kernel.first))
    stand_ins = [each for each in full_catalogue().values() if isinstance(each, Lowering | PlainKernel)]
    served = {kernel for each in stand_ins if not each.tuned for kernel in each.kernels}
    served |= {name for name in full_catalogue() if NUMPY not in needs_of(name)}  # these only pass values on
    sections = []
    for domain, members in groupby(kernels, lambda kernel: kernel.domain):
        ops = groupby(members, lambda kernel: kernel.op)
        rows = [_row(op, list(versions), served) for op, versions in ops]
        sections.append(f"### {domain} ({len(rows)})\n\n{_HEADER}{''.join(rows)}")
    return "\n".join(sections)


def _ranges(versions: list[Kernel]) -> str:
    return ", ".join(
        f"{kernel.first}-{kernel.last}" if kernel.first < kernel.last else str(kernel.first)
        for kernel in versions
    )


def _row(op: str, versions: list[Kernel], served: set[str]) -> str:
    """`served` are the kernels that have a form in C or in plain Python."""
    unserved = [kernel for kernel in versions if kernel.id not in served]
    numpy = "yes" if unserved == versions else f"at {_ranges(unserved)}" if unserved else "no"
    needs = "".join(sorted({f" (needs {kernel.requires})" for kernel in versions if kernel.requires}))
    return f"| {op} | {_ranges(versions)}{needs} | {numpy} |\n"


if __name__ == "__main__":
    PAGE.write_text(ops_page(), encoding="utf-8")
