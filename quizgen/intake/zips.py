"""Open a zip, or an xlsx workbook, which is one, without trusting what it says of itself."""

import io
import zipfile
import zlib

from quizgen.errors import InputError
from quizgen.files import MEGABYTE

LARGEST_ZIP = 300
"""In megabytes, packed and unpacked."""
FAULTS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)
CANNOT_UNPACK = "this cannot be unpacked: it is damaged or has a password"


def open_zip(data: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError):
        raise InputError("this zip or xlsx file is damaged") from None
    if sum(member.file_size for member in archive.infolist()) > LARGEST_ZIP * MEGABYTE:
        raise InputError(f"unpacked, this is larger than the limit of {LARGEST_ZIP} MB")
    return archive


def unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        return archive.read(member)
    except FAULTS:
        raise InputError(CANNOT_UNPACK) from None
