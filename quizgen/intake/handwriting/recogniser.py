"""PP-OCRv6, the text recogniser in rapidocr's wheel."""

from functools import cache
from importlib.metadata import distribution

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from quizgen.intake.handwriting.spelling import SYMBOLS

HEIGHT = 48
LOOK_ALIKES = {
    "0": "OoD〇。°", "1": "lI|丨i", "2": "Zz", "5": "Ss", "6": "b", "9": "gq", "-": "一—–−_~", ".": ",，、·", "/": "／",
}  # fmt: skip


@cache
def _model() -> tuple[onnxruntime.InferenceSession, list[str]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    path = distribution("rapidocr").locate_file("rapidocr/models/PP-OCRv6_rec_small.onnx")
    session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _columns() -> list[list[int]]:
    index = {character: column for column, character in enumerate(_model()[1])}
    groups = [["", " "], *([symbol, *LOOK_ALIKES.get(symbol, "")] for symbol in SYMBOLS)]
    return [[index[character] for character in group if character in index] for group in groups]


def _run(ink: NDArray[np.float32]) -> NDArray[np.float32]:
    padded = np.pad(ink, round(0.2 * len(ink)))
    width = min(1600, max(8, round(padded.shape[1] * HEIGHT / len(padded))))
    line = np.zeros((1, 3, HEIGHT, max(96, width + 16)), np.float32)
    line[..., :width] = 1 - 2 * cv2.resize(padded, (width, HEIGHT), interpolation=cv2.INTER_AREA)
    return np.asarray(_model()[0].run(None, {"x": line})[0][0])


def frames(ink: NDArray[np.float32]) -> NDArray[np.float32]:
    output = _run(ink)
    return np.stack([output[:, columns].sum(axis=1) for columns in _columns()], axis=1)


def free_text(ink: NDArray[np.float32]) -> tuple[str, float]:
    output = _run(ink)
    best = output.argmax(axis=1)
    text = "".join(_model()[1][column] for column in best[np.diff(best, prepend=0) != 0])
    return text.strip(), float(output.max(axis=1).prod())
