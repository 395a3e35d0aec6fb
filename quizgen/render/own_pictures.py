"""Put an instructor's picture files in the places where Markdown names them."""

import re
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from quizgen.errors import InputError
from quizgen.papers import bank, pictures
from quizgen.papers.catalogue import Catalogue
from quizgen.papers.question import Question
from quizgen.render.blocks import OWN, OWN_PICTURES, Picture

WIDTH = re.compile(r"width *= *\"?(\d{1,3}(?:\.\d+)?) *(cm|mm|in|pt|%)\"?")
WIDEST, TALLEST = 16, 9
"""In centimetres, for a picture that is given no width."""


def with_pictures(markdown: str, find: Callable[[str], Path]) -> str:
    """The text, with an address in `OWN_PICTURES` for each file that it names."""

    def addressed(mention: re.Match[str]) -> str:
        if not (name := pictures.path_in(mention)):
            return mention[0]
        picture = own_picture(find(name), mention["alt"], mention["width"])
        address = "picture:" + sha256(f"{picture.alt}/{picture.width}".encode() + picture.data).hexdigest()[:24]
        OWN_PICTURES[address] = picture
        return f"![]({address})"

    return pictures.MENTION.sub(addressed, markdown) if "![" in markdown else markdown


def own_picture(path: Path, alt: str = "", width: str | None = None) -> Picture:
    file = pictures.read_picture(path)
    if width is not None:
        if not (found := WIDTH.fullmatch(width.strip())) or not float(found[1]):
            raise InputError("a picture's width is written as {width=6cm} or {width=50%}", path.name)
        width = found[1] + found[2]
    elif file.pixels and file.centimetres:
        width = f"{min(file.centimetres, WIDEST, TALLEST * file.pixels[0] / file.pixels[1]):.2f}cm"
    return Picture(OWN, alt, file.data, file.suffix, width or "", file.pixels)


def picture_of(question: Question, folders: tuple[Path, ...], name: str) -> Path:
    """A file that a question's exercise or problem names. It is sought beside the file that names it first."""
    source = question.problem.exercise.source
    if not source and not question.bank_id and name in question.framing.pictures:
        return question.framing.pictures[name]
    banked = bank.problems(Catalogue(folders)).get(question.bank_id) if question.bank_id else None
    namers = [path for path in (Path(banked.place[0]) if banked else None, source) if path]
    near = [start for path in namers for start in (path.parent, path.parent.parent)]
    others = [start for folder in reversed(folders) for start in (folder / "exercises", folder)]
    try:
        return pictures.locate(name, [*near, *others], folders)
    except InputError as error:
        if name in question.framing.pictures:
            return question.framing.pictures[name]
        raise InputError(error.cause, *map(str, namers[:1]), *error.place) from None
