"""Gather the files that were handed in: single ones, folders and zips."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, ZipInfo

from quizgen import files
from quizgen.errors import InputError
from quizgen.exams import exam
from quizgen.intake import tables, zips

MOST_FILES = 20_000
DEEPEST_ZIP = 2
PRINTED = (".pdf", ".html", ".md", ".svg", ".png", ".jpg")


@dataclass(frozen=True)
class Upload:
    """A file on its way into the record. One that could not be read has a `fault`."""

    name: str
    origin: str
    """Its full path, through any zip."""
    is_own: bool
    """Whether the instructor passed it as theirs."""
    is_named: bool = False
    """Whether it was passed itself, not found in a folder or a zip."""
    data: bytes = b""
    fault: str = ""

    @cached_property
    def digest(self) -> str:
        return sha256(self.data or os.fsencode(self.origin)).hexdigest()


def gather(paths: Sequence[Path], *, is_own: bool) -> list[Upload]:
    uploads: list[Upload] = []
    for path in paths:
        if not path.exists():
            raise InputError("there is no such file or folder", str(path))
        for file in files_inside(path) if path.is_dir() else [path]:
            name = file.relative_to(path.parent).as_posix()
            uploads += _read(file, Upload(name, file.resolve().as_posix(), is_own, is_named=file == path))
            if len(uploads) > MOST_FILES:
                raise InputError(f"there are more than {MOST_FILES} files", str(path))
    return uploads


def files_inside(folder: Path) -> Iterator[Path]:
    """The files at any depth, but for litter and for an exam's own files."""
    if (folder / exam.FILE).is_file():
        return
    holds_papers = (folder.resolve().parent / "instructor" / exam.FILE).is_file()
    for path in sorted(folder.iterdir()):
        if _is_litter(path.name) or (holds_papers and folder.resolve().name == "students" and path.suffix in PRINTED):
            continue
        if not path.is_dir():
            yield path
        elif not path.is_symlink():
            yield from files_inside(path)


def _read(file: Path, upload: Upload) -> list[Upload]:
    try:
        if not file.is_file():
            raise InputError("this is not an ordinary file")
        data = files.read_bytes(file, zips.LARGEST_ZIP if file.suffix.lower() == ".zip" else tables.LARGEST_FILE)
    except InputError as error:
        return [replace(upload, fault=str(error.cause))]
    return list(_unpacked(replace(upload, data=data), DEEPEST_ZIP, [zips.LARGEST_ZIP * files.MEGABYTE]))


def _unpacked(upload: Upload, depth: int, room: list[int]) -> Iterator[Upload]:
    """`room` holds the bytes that may still be unpacked, at all depths together."""
    if not upload.name.lower().endswith(".zip"):
        yield upload
        return
    try:
        if depth == 0:
            raise InputError(f"zips may be nested {DEEPEST_ZIP} deep at most")
        archive = zips.open_zip(upload.data)
    except InputError as error:
        yield replace(upload, data=b"", fault=str(error))
        return
    for member in members(archive):
        inner = Upload(f"{upload.name}/{member.filename}", f"{upload.origin}/{member.filename}", upload.is_own)
        try:
            if member.file_size > min(room[0], tables.LARGEST_FILE * files.MEGABYTE):
                raise InputError("this is too large to unpack")
            room[0] -= member.file_size
            data = zips.unpacked(archive, member)
        except InputError as error:
            yield replace(inner, fault=str(error))
        else:
            yield from _unpacked(replace(inner, data=data), depth - 1, room)


def members(archive: ZipFile) -> list[ZipInfo]:
    """A zip's files by name, but for litter, and at most one more than the limit."""
    kept = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not any(map(_is_litter, PurePosixPath(member.filename).parts))
    ]
    return sorted(kept, key=lambda member: member.filename)[: MOST_FILES + 1]


def _is_litter(name: str) -> bool:
    """Hidden files, and what operating systems and Excel leave in folders."""
    return (name.startswith((".", "~$")) and name != "..") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")
