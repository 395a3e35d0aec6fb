"""Gather the files that were handed in: single ones, folders and zips."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from quizgen import files
from quizgen.classroom import sheets
from quizgen.errors import InputError

MOST_FILES = 20_000
DEEPEST_ZIP = 2
LARGEST_ZIP = 300


@dataclass(frozen=True)
class Upload:
    """`is_own` marks a file that the instructor passed as theirs. One that could not be read has a `fault`."""

    name: str
    data: bytes
    is_own: bool
    fault: str = ""


def gather(paths: Sequence[Path], *, is_own: bool) -> list[Upload]:
    uploads: list[Upload] = []
    for path in paths:
        if not path.exists():
            raise InputError("there is no such file or folder", str(path))
        inside = sorted(file for file in path.rglob("*") if not file.is_dir()) if path.is_dir() else [path]
        for file in inside:
            name = file.relative_to(path.parent).as_posix()
            if file == path or not _is_litter(file.relative_to(path).as_posix()):
                uploads += _read(file, name, is_own)
            if len(uploads) > MOST_FILES:
                raise InputError(f"there are more than {MOST_FILES} files", str(path))
    return uploads


def _read(file: Path, name: str, is_own: bool) -> list[Upload]:
    try:
        if not file.is_file():
            raise InputError("this is not an ordinary file")
        data = files.read_bytes(file, LARGEST_ZIP if name.lower().endswith(".zip") else sheets.LARGEST_FILE)
    except InputError as error:
        return [Upload(name, b"", is_own, str(error.cause))]
    return list(_unpacked(Upload(name, data, is_own), DEEPEST_ZIP, [sheets.LARGEST_UNPACKED * files.MEGABYTE]))


def _unpacked(upload: Upload, depth: int, room: list[int]) -> Iterator[Upload]:
    """`room` holds the bytes that may still be unpacked, at all depths together."""
    if not upload.name.lower().endswith(".zip"):
        yield upload
        return
    try:
        if depth == 0:
            raise InputError(f"zips may be nested {DEEPEST_ZIP} deep at most")
        archive = sheets.open_zip(upload.data)
    except InputError as error:
        yield Upload(upload.name, b"", upload.is_own, str(error))
        return
    for member in sorted(archive.infolist(), key=lambda member: member.filename)[: MOST_FILES + 1]:
        name = f"{upload.name}/{member.filename}"
        if member.is_dir() or _is_litter(member.filename):
            continue
        if member.file_size > min(room[0], sheets.LARGEST_FILE * files.MEGABYTE):
            yield Upload(name, b"", upload.is_own, "this is too large to unpack")
            continue
        room[0] -= member.file_size
        try:
            data = archive.read(member)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError):
            yield Upload(name, b"", upload.is_own, "this cannot be unpacked: it is damaged or has a password")
        else:
            yield from _unpacked(Upload(name, data, upload.is_own), depth - 1, room)


def _is_litter(name: str) -> bool:
    """What operating systems and Excel leave in folders."""
    parts = PurePosixPath(name).parts
    return any(
        part.startswith(("._", "~$", ".~lock")) or part in ("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini")
        for part in parts
    )


def keep(uploads: Sequence[Upload], path: Path) -> None:
    """Store the files that a run has graded, as evidence and for regrading."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, upload in enumerate(uploads, 1):
            member = zipfile.ZipInfo(f"{'own' if upload.is_own else 'students'}/{number}/{_harmless(upload.name)}")
            member.comment = upload.fault.encode(errors="replace")
            archive.writestr(member, upload.data, zipfile.ZIP_DEFLATED)


def _harmless(name: str) -> str:
    return name.encode(errors="replace").decode().replace("\\", "_").replace("..", "_")


def kept(path: Path) -> list[Upload]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [(member, member.filename.split("/", 2)) for member in archive.infolist()]
            return [
                Upload(name, archive.read(member), side == "own", member.comment.decode())
                for member, (side, _, name) in members
            ]
    except (zipfile.BadZipFile, zlib.error, ValueError):
        raise InputError("this is damaged; pass the submissions again", str(path)) from None
