"""PP-OCRv6, the text recogniser in rapidocr's wheel. It has learnt from real writing, and knows 18,000 characters."""

from functools import cache
from importlib.metadata import distribution
from string import ascii_uppercase, digits
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from quizgen.intake.handwriting.runtime import Session, session
from quizgen.intake.handwriting.spelling import SYMBOLS

HEIGHT, WIDEST = 48, 1600
LOOK_ALIKES = {
    "0": "OoD〇○⁰",
    "1": "lI|丨¹",
    "2": "Zz²",
    "3": "³",
    "4": "⁴",
    "5": "Ss⁵",
    "6": "b⁶",
    "7": "⁷",
    "8": "⁸",
    "9": "gq⁹",
    "-": "一—–−_~⁻",
    ".": ",，、·。",
    "/": "／",
    "×": "xX*",
    "e": "E",
}


class View(NamedTuple):
    """How a line is shown: with a `margin` in line heights, padded to a `width` in pixels. It learnt on 320."""

    stretch: float = 1.0
    margin: float = 0.15
    width: int = 320


@cache
def _model() -> Session:
    return session(str(distribution("rapidocr").locate_file("rapidocr/models/PP-OCRv6_rec_small.onnx")))


@cache
def _characters() -> list[str]:
    return ["", *_model().get_modelmeta().custom_metadata_map["character"].rstrip("\n").split("\n"), " "]


@cache
def _columns(characters: tuple[str, ...]) -> list[int]:
    return [column for column, character in enumerate(_characters()) if character in characters]


def _run(ink: NDArray[np.float32], view: View) -> NDArray[np.float32]:
    padded = np.pad(ink, round(view.margin * max(len(ink), 20)))
    width = min(WIDEST, max(8, round(view.stretch * padded.shape[1] * HEIGHT / len(padded))))
    line = np.zeros((1, 3, HEIGHT, max(view.width, width + 16)), np.float32)
    line[..., :width] = 1 - 2 * cv2.resize(padded, (width, HEIGHT), interpolation=cv2.INTER_AREA)
    return np.asarray(_model().run(None, {"x": line})[0][0])


def look(ink: NDArray[np.float32], view: View) -> NDArray[np.float32]:
    """The frames of a line of `ink`. A look-alike counts as its symbol, and any other character as `?`."""
    output = _run(ink, view)
    groups = [("", " "), *((symbol, *LOOK_ALIKES.get(symbol, "")) for symbol in SYMBOLS[: SYMBOLS.index("√")])]
    frames = np.zeros((len(output), 1 + len(SYMBOLS)), np.float32)
    frames[:, : len(groups)] = np.stack([output[:, _columns(group)].sum(axis=1) for group in groups], axis=1)
    frames[:, 1 + SYMBOLS.index("?")] = np.maximum(1 - frames.sum(axis=1), 0)
    return frames


def free_text(ink: NDArray[np.float32]) -> tuple[str, float]:
    """The likeliest character of each frame, and the probability of them all."""
    output = _run(ink, View())
    best = output.argmax(axis=1)
    text = "".join(_characters()[column] for column in best[np.diff(best, prepend=0) != 0])
    return text.strip(), float(output.max(axis=1).prod())


def characters(ink: NDArray[np.float32]) -> dict[str, float]:
    """How likely each digit and capital letter is, if `ink` is one character. Small letters count as capitals."""
    peaks = _run(ink, View(width=160)).max(axis=0)
    return {
        character: float(peaks[_columns((character, character.lower()))].sum())
        for character in digits + ascii_uppercase
    }
