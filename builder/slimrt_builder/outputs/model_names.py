"""The names that converted models go by. They come from the files, and never from their order."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from slimrt_tracer.models import BYTES_NAME

from .. import console
from ..sources.workloads import Workload

# What would need quoting in a path or a lock file.
_PUNCTUATION = re.compile(r"[^\w.\x80-\U0010ffff-]+")


def name_models(
    workloads: Sequence[Workload], digests: Mapping[Path, str], locked: Collection[str] = ()
) -> dict[Path, str]:
    """The name of each workload's model. `digests` has a hash of all the data of each."""
    known_as = {workload.model: _known_as(workload, workloads, digests) for workload in workloads}
    identities = {model: (path, digests[model]) for model, path in known_as.items()}
    names = choose_names(set(identities.values()), locked)
    for workload in {workload.model: workload for workload in workloads}.values():
        if _is_superseded(workload, workloads, digests):
            console.warn(
                f"{workload.name} has changed since one of its recordings, which gets the name "
                f"{names[identities[workload.model]]!r}; to leave that out, trace into an empty folder"
            )
    return {model: names[identity] for model, identity in identities.items()}


def choose_names(
    models: Collection[tuple[Path, str]], locked: Collection[str] = ()
) -> dict[tuple[Path, str], str]:
    """For each path and digest, the stem after as many folders as tell it from the others.

    Where no folder does, the extension follows the stem, or else a hash. A locked name is kept.
    """
    options = {model: _options(*model) for model in models}
    claims = Counter(key for names in options.values() for key in set(map(_folded, names)))
    chosen = {}
    for model, names in options.items():
        free = [name for name in names if claims[_folded(name)] == 1]
        chosen[model] = next((name for name in free if name in locked), free[0])
    return chosen


def _known_as(workload: Workload, workloads: Sequence[Workload], digests: Mapping[Path, str]) -> Path:
    """A recording of a file that is among the sources too goes by that file's path."""
    path, digest = _path(workload), digests[workload.model]
    if _is_superseded(workload, workloads, digests):
        return Path(f"{path.stem}-{digest[:8]}{path.suffix}")
    copies = [
        other for other in workloads if digests[other.model] == digest and _is_same_file(workload, other)
    ]
    return min(map(_path, copies), key=lambda copy: (not copy.is_absolute(), copy))


def _is_superseded(workload: Workload, workloads: Sequence[Workload], digests: Mapping[Path, str]) -> bool:
    """Whether it is a recording of a file that the sources have a later version of."""
    versions = [other for other in workloads if _is_same_file(workload, other)]
    latest = max(versions, key=_age_rank)
    return _age_rank(latest) > _age_rank(workload) and digests[latest.model] != digests[workload.model]


def _age_rank(workload: Workload) -> tuple[bool, int]:
    """Higher is later. A file that is named as a source is as it is now."""
    return not workload.recorded_as, workload.last_load.time if workload.last_load else 0


def _is_same_file(first: Workload, second: Workload) -> bool:
    if first.last_load and second.last_load:
        return first.last_load.origin == second.last_load.origin
    if first.recorded_as or second.recorded_as:  # a recording keeps only the end of a path
        return _path(first).parts[-2:] == _path(second).parts[-2:]
    return first.model.name == second.model.name and first.model.parent.samefile(second.model.parent)


def _path(workload: Workload) -> Path:
    if workload.name.startswith(BYTES_NAME) and workload.name.endswith(")"):
        return Path("bytes")  # its key would change with every retraining
    return Path(workload.recorded_as or os.path.abspath(workload.model))


def _options(path: Path, digest: str) -> list[str]:
    """From the plainest name to one that no other model can have."""
    stem = _word(path.stem) or "model"
    words = [*filter(None, map(_word, path.parent.parts)), stem]
    names = ["-".join(words[-count:]) for count in range(1, len(words) + 1)]
    # The file's name comes first, since it outlasts a retraining and a move of the project.
    hashes = [
        hashlib.sha256(os.fsencode(text)).hexdigest()[:8] for text in (path.name, digest, f"{path} {digest}")
    ]
    return [*names, *(f"{stem}-{ending}" for ending in (_word(path.suffix), *hashes) if ending)]


def _word(part: str) -> str:
    """macOS may store an accent apart from its letter, where people type the two as one."""
    composed = unicodedata.normalize("NFC", part)
    visible = "".join(character if character.isprintable() else " " for character in composed)
    return _PUNCTUATION.sub("_", visible).strip("._")


def _folded(name: str) -> str:
    """Some file systems ignore case."""
    return unicodedata.normalize("NFD", name).casefold()
