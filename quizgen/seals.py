"""A checksum inside a sheet or an export, by which quizgen knows a file as its own and unchanged."""

import re
from hashlib import sha256
from pathlib import Path

from quizgen import files
from quizgen.errors import InputError

LARGEST_SEALED = 2000
"""In megabytes."""
EMPTY = b"quizgen:" + b"0" * 16
SEAL = re.compile(rb"quizgen:[0-9a-f]{16}")
TAIL = 100
"""The seal lies within this many bytes of the end."""


def sealed(content: bytes, label: str = "") -> bytes:
    """A PDF, a zip with no comment, or markup, with its checksum in a comment, after a `label` if there is one."""
    comment = f"{label} ".lstrip().encode() + EMPTY
    if content.startswith(b"%PDF"):
        body, keyword, offset = content.rpartition(b"startxref")
        return _filled(body + b"%" + comment + b"\n" + keyword + offset)
    if content.startswith(b"PK"):
        return _filled(content[:-2] + len(comment).to_bytes(2, "little") + comment)
    return _filled(content + b"\n<!-- " + comment + b" -->\n")


def _filled(content: bytes) -> bytes:
    """`content` with the checksum that its seal should hold."""
    body, tail = content[:-TAIL], SEAL.sub(EMPTY, content[-TAIL:])
    return body + tail.replace(EMPTY, b"quizgen:" + sha256(body + tail).hexdigest()[:16].encode())


def is_intact(content: bytes) -> bool:
    """Whether this was sealed, and has not been changed since."""
    return bool(SEAL.search(content[-TAIL:])) and _filled(content) == content


def require_replaceable(path: Path) -> None:
    """Refuse a place that holds anything but an empty file, or a sealed one that nobody has changed."""
    if path.is_file():
        content = files.read_bytes(path, LARGEST_SEALED)
        if not content or is_intact(content):
            return
    if path.exists():
        cause = "quizgen did not write this, or it has been changed since; move it away, or choose another place"
        raise InputError(cause, str(path))
