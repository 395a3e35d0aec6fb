"""Find the scans among the files, folders and zips that were handed in."""

import hashlib
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from quizgen.errors import InputError, at
from quizgen.exams.review import Note
from quizgen.files import MEGABYTE
from quizgen.intake import inbox, zips
from quizgen.intake.scans import formats
from quizgen.intake.scans.formats import MOST_PAGES, LimitError
from quizgen.intake.scans.pixels import Grey

LARGEST_FILE = 4000
"""In megabytes."""
MOST_UNPACKED = 8000
"""In megabytes, from all the zips of one run."""


@dataclass(frozen=True)
class ScanFile:
    name: str
    origin: str
    """Its full path, through any zip."""
    digest: str
    is_named: bool
    """Whether it was passed itself, not found in a folder or a zip."""
    pages: int
    path: Path
    """Where its bytes are, until `find_pages` ends."""

    def image(self, index: int) -> Grey:
        """One page, counted from 0."""
        with at(self.name, f"page {index + 1}"):
            return formats.load_page(self.path, self.digest, index)


@contextmanager
def find_pages(paths: Sequence[Path], scratch: Path | None = None) -> Iterator[tuple[list[ScanFile], list[Note]]]:
    """The scans, and a note for each file that is none. Zips are unpacked in a temporary folder, inside `scratch`."""
    with tempfile.TemporaryDirectory(prefix="quizgen-scans-", dir=scratch, ignore_cleanup_errors=True) as folder:
        search = _Search(Path(folder))
        for path in paths:
            if not path.exists():
                raise InputError("there is no such file or folder", str(path))
            for file in inbox.files_inside(path) if path.is_dir() else [path]:
                name = file.relative_to(path.parent).as_posix()
                search.add(file, name, file.resolve().as_posix(), inbox.DEEPEST_ZIP, is_named=file == path)
        try:
            yield [_scan_file(*found) for found in search.found], search.notes
        finally:
            formats.close_files()


def _scan_file(name: str, origin: str, is_named: bool, pages: int, path: Path) -> ScanFile:
    with path.open("rb") as file:
        return ScanFile(name, origin, hashlib.file_digest(file, "sha256").hexdigest(), is_named, pages, path)


@dataclass
class _Search:
    """It reads only headers, so that input past a limit is refused before the slow work begins."""

    scratch: Path
    found: list[tuple[str, str, bool, int, Path]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    files: int = 0
    pages: int = 0
    unpacked: int = 0

    def add(self, path: Path, name: str, origin: str, depth: int, *, is_named: bool = False) -> None:
        with self._noting(name):
            if not path.is_file():
                raise InputError("this is not an ordinary file")
            _check_bytes(path.stat().st_size)
            with path.open("rb") as file:
                is_zip = file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
            if is_zip:
                self._add_zip(path, name, origin, depth)
                return
            pages = formats.count_pages(path)
            if not pages:
                raise InputError("this has no pages")
            self.pages += pages
            if self.pages > MOST_PAGES:
                raise LimitError(f"this brings the pages past the limit of {MOST_PAGES} for one run")
            self.found.append((name, origin, is_named, pages, path.absolute()))

    def _add_zip(self, path: Path, name: str, origin: str, depth: int) -> None:
        if depth == 0:
            raise InputError(f"zips may be nested {inbox.DEEPEST_ZIP} deep at most")
        try:
            archive = zipfile.ZipFile(path)
        except zips.FAULTS:
            raise InputError("this zip is damaged") from None
        with archive:
            if "[Content_Types].xml" in archive.namelist():
                raise InputError("this is an Office document; save it as a PDF")
            members = inbox.members(archive)
            if not members:
                raise InputError("this zip is empty")
            self.unpacked += sum(member.file_size for member in members)
            if self.unpacked > MOST_UNPACKED * MEGABYTE:
                raise LimitError(f"unpacked, the zips are larger than the limit of {MOST_UNPACKED} MB")
            for member in members:
                inner = f"{name}/{member.filename}"
                with self._noting(inner):
                    self.add(self._unpack(archive, member), inner, f"{origin}/{member.filename}", depth - 1)

    def _unpack(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Path:
        _check_bytes(member.file_size)
        if member.file_size > shutil.disk_usage(self.scratch).free:
            raise LimitError(f"there is no room to unpack this in {self.scratch.parent}")
        self.files += 1
        path = self.scratch / str(self.files)
        try:
            with archive.open(member) as packed, path.open("wb") as file:
                shutil.copyfileobj(packed, file)
        except zips.FAULTS:
            raise InputError(zips.CANNOT_UNPACK) from None
        return path

    @contextmanager
    def _noting(self, name: str) -> Iterator[None]:
        """A bad file gets a note, and the rest go on. A limit ends the run."""
        if len(self.found) + len(self.notes) >= inbox.MOST_FILES:
            raise LimitError(f"there are more than {inbox.MOST_FILES} files", name)
        try:
            yield
        except LimitError as error:
            raise LimitError(error.cause, *(error.place or [name])) from None
        except InputError as error:
            self.notes.append(Note("bad file", str(error.cause), where=name))
        except OSError as error:
            self.notes.append(Note("bad file", f"cannot be read: {(error.strerror or str(error)).lower()}", where=name))


def _check_bytes(size: int) -> None:
    if size > LARGEST_FILE * MEGABYTE:
        raise LimitError(f"this is larger than the limit of {LARGEST_FILE} MB")
