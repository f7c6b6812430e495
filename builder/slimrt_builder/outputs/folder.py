"""Puts results in their folder, all or nothing, and never at the cost of a file that slimrt did not write."""

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from ..cleanup import scratch_folder
from ..errors import BuildError
from ..signals import uninterrupted
from .ownership import Kind


class Output:
    """A folder that a command will write to. Make it before the long steps: it refuses what it can by then.

    `kinds` says, for each name, which file may be replaced there. None of the `sources` ever is.
    `flag` is what named the folder.
    """

    def __init__(
        self, folder: Path, kinds: Mapping[str, Kind], sources: Iterable[Path] = (), flag: str = "-o"
    ) -> None:
        check_writable(folder)
        self.folder = folder
        self._kinds: dict[str, Kind] = {}
        self._sources = [*sources]
        self._flag = flag
        self.claim(kinds)

    def claim(self, kinds: Mapping[str, Kind]) -> None:
        """Add names that were not known at the start."""
        self._kinds |= kinds
        for name in kinds:
            self._check(name)

    def publish(self, files: Mapping[str, bytes | Path], outdated: Collection[Path] = ()) -> None:
        """Write `files`, moving those given as paths, and remove `outdated`, which slimrt must have written.

        Everything is written beside its place first, so that a full disk leaves the folder as it was.
        """
        places, outdated = {name: self.folder / name for name in files}, set(outdated)
        for name in files:  # again, as a traced program may have written here meanwhile
            if places[name] not in outdated:
                self._check(name)
        try:
            with ExitStack() as undo:
                _make_folder(self.folder, undo)
                with scratch_folder(self.folder) as staging:
                    drafts = {
                        places[name]: _draft(content, staging / f"new-{index}")
                        for index, (name, content) in enumerate(files.items())
                    }
                    with uninterrupted():
                        _swap(drafts, outdated, staging)
                        self._remove_empty_folders(outdated)
                undo.pop_all()
        except OSError as error:
            raise BuildError(f"cannot write to {self.folder}: {error.strerror}") from None

    def _check(self, name: str) -> None:
        path = self.folder / name
        if not os.path.lexists(path):
            return
        if path.is_dir():
            raise BuildError(f"cannot write {path}: it is a folder")
        if path.exists() and any(source.exists() and source.samefile(path) for source in self._sources):
            raise BuildError(f"{path} is a source, which would be lost; name another file with -o")
        if path.is_symlink() or not path.is_file() or name not in self._kinds:
            raise not_ours(path, self._flag)
        # An empty file, as mktemp makes, has nothing to lose.
        if path.stat().st_size and not self._kinds[name](path):
            raise not_ours(path, self._flag)

    def _remove_empty_folders(self, removed: Collection[Path]) -> None:
        parents = {parent for path in removed for parent in path.relative_to(self.folder).parents[:-1]}
        for parent in sorted(parents, reverse=True):
            _remove_if_empty(self.folder / parent)


def not_ours(path: Path, flag: str = "-o") -> BuildError:
    what = "is a link" if path.is_symlink() else "was not made by slimrt for this purpose, or was changed"
    return BuildError(f"{path} {what}, so it will not be replaced; move it, or change {flag}")


def check_writable(folder: Path) -> None:
    """Fail before the long steps, and without creating anything."""
    nearest = nearest_existing(folder)
    if not nearest.is_dir():
        raise BuildError(f"cannot write to {folder}: {nearest} is a file")
    if not os.access(nearest, os.W_OK):
        raise BuildError(f"cannot write to {folder}: permission denied")


def nearest_existing(folder: Path) -> Path:
    return next(path for path in (folder, *folder.absolute().parents) if os.path.exists(path))


def relative_path(path: Path, start: Path) -> Path:
    """Where there is one: none leads to another of Windows' drives."""
    return Path(os.path.relpath(path, start)) if path.absolute().drive == start.absolute().drive else path


def write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _draft(content: bytes | Path, path: Path) -> Path:
    if isinstance(content, Path):
        return content
    path.write_bytes(content)
    return path


def _swap(drafts: Mapping[Path, Path], outdated: Collection[Path], staging: Path) -> None:
    """Move each draft to its place and the outdated files to `staging`, or else put everything back."""
    if len(drafts) == 1 and not outdated:  # one rename, so that readers never find the file absent
        ((place, draft),) = drafts.items()
        draft.replace(place)
        return
    old = {*outdated, *filter(Path.exists, drafts)}
    moves = [(path, staging / f"old-{index}") for index, path in enumerate(old)]
    moves += [(draft, place) for place, draft in drafts.items()]
    with ExitStack() as undo:
        for source, target in moves:
            _make_folder(target.parent, undo)
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir(exist_ok=True)
        undo.callback(_remove_if_empty, folder)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
