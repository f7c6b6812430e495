"""The instruction sets that the kernels are compiled for, and how a CPU is asked whether it has them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

_YMM, _ZMM, _TMM = 0x06, 0xE6, 0x60000
# A row of the `feature` struct in c/cpu.c, which says what the columns mean on each machine.
_FEATURES: dict[str, tuple[int | str, ...]] = {
    "avx": (1, 0, 2, 28, _YMM),
    "fma": (1, 0, 2, 12, _YMM),
    "f16c": (1, 0, 2, 29, _YMM),
    "avx2": (7, 0, 1, 5, _YMM),
    "avxvnni": (7, 1, 0, 4, _YMM),
    "avx512f": (7, 0, 1, 16, _ZMM),
    "avx512dq": (7, 0, 1, 17, _ZMM),
    "avx512bw": (7, 0, 1, 30, _ZMM),
    "avx512vl": (7, 0, 1, 31, _ZMM),
    "avx512vnni": (7, 0, 2, 11, _ZMM),
    "amx-tile": (7, 0, 3, 24, _TMM),
    "amx-int8": (7, 0, 3, 25, _TMM),
    "dotprod": (16, 20, 43, '"hw.optional.arm.FEAT_DotProd"'),
    "i8mm": (26, 13, 66, '"hw.optional.arm.FEAT_I8MM"'),
}
# Each machine's sets, the best last: the set that each one extends, and the features that it adds.
_SETS: dict[str, dict[str, tuple[str, tuple[str, ...]]]] = {
    "x86_64": {
        "avx2": ("baseline", ("avx", "avx2", "fma", "f16c")),
        "avxvnni": ("avx2", ("avxvnni",)),
        "avx512": ("avx2", ("avx512f", "avx512dq", "avx512bw", "avx512vl")),
        "avx512vnni": ("avx512", ("avx512vnni",)),
        "amx": ("avx512vnni", ("amx-tile", "amx-int8")),
    },
    "aarch64": {
        "dotprod": ("baseline", ("dotprod",)),
        "i8mm": ("dotprod", ("i8mm",)),
    },
}
_ALL_SETS = _SETS["x86_64"] | _SETS["aarch64"]
# These bring a width of vectors. The others add only dot products, which few kernels are compiled for.
WIDTHS = ("baseline", "avx2", "avx512")


def instruction_sets(machine: str) -> list[str]:
    """Those of a machine such as "x86_64", the best last."""
    return ["baseline", *_SETS.get(machine, ())]


def lineage(name: str) -> list[str]:
    """The set and all that it extends, back to the baseline."""
    return [name, *lineage(_ALL_SETS[name][0])] if name in _ALL_SETS else [name]


def nearest(name: str, among: Collection[str]) -> str:
    """The best of these sets that every CPU with `name` has."""
    return next(ancestor for ancestor in lineage(name) if ancestor in among)


def _features(name: str) -> list[str]:
    return [feature for ancestor in lineage(name)[-2::-1] for feature in _ALL_SETS[ancestor][1]]


def flags_of(name: str, is_zig: bool) -> list[str]:
    """The compiler's flags. Never -march=native: cpu.c asks the CPU that runs the code for just these."""
    flags = [f"-DINSTRUCTION_SET={name}", f"-DWIDTH_SET={nearest(name, WIDTHS)}"]
    if name in _SETS["aarch64"]:
        return [*flags, "+".join(["-mcpu=baseline" if is_zig else "-march=armv8.2-a", *_features(name)])]
    return [*flags, *(f"-m{feature}" for feature in _features(name))]


def cpu_header(machine: str, built: Collection[str]) -> str:
    """cpu.h, the table that c/cpu.c goes through in a library that has code for these sets."""
    names = instruction_sets(machine)
    needing: dict[str, int] = {}
    for name in sorted(built, key=names.index):
        for feature in _features(name):
            needing[feature] = needing.get(feature, 0) | 1 << names.index(name)
    rows = ", ".join(f"{{{sets}, {', '.join(map(str, _FEATURES[name]))}}}" for name, sets in needing.items())
    lines = [
        f'#define LINEAGES "{",".join(" ".join(lineage(name)) for name in names)}"',
        f"#define BUILT_SETS {sum(1 << names.index(name) for name in built)}",
    ]
    if rows:
        lines.append(f"#define FEATURES {rows}")
    return "".join(f"{line}\n" for line in lines)
