"""Sizes and parameter counts through a convolutional network, and one small convolution."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np

from quizgen.core import (
    Array,
    Axis,
    Count,
    Exercise,
    InputError,
    Message,
    Mistake,
    Number,
    Part,
    Real,
    Size,
    Trace,
    Work,
    Written,
    are_simple,
    drawn,
    integers,
    numbers,
)

LAYERS = Size(Message("convolution layers"), 1, 8)
ROWS = Size(Message("rows of the image"), 1, 8)
COLUMNS = Size(Message("columns of the image"), 1, 8)
SIDE = Size(Message("rows and columns of the filter"), 1, 5)
MOST = 10_000


@dataclass(frozen=True)
class Options:
    layers: int = drawn(2, 1, 3)
    image: int = drawn(4, 3, 5)


@dataclass(frozen=True)
class Layer:
    """A convolution, and the pooling after it if `pool` is above 1."""

    number: int
    filters: int
    kernel: int
    stride: int
    pad: int
    pool: int
    pool_stride: int


@dataclass(frozen=True)
class Given:
    size: int = integers(Message("The side of the square input"), high=MOST)
    channels: int = integers(Message("The channels of the input"), high=MOST)
    filters: tuple[int, ...] = integers(Message("The number of filters in each layer"), LAYERS, high=MOST)
    kernel: tuple[int, ...] = integers(Message("The side of each layer's filters"), LAYERS, high=MOST)
    stride: tuple[int, ...] = integers(Message("Each layer's stride; 1 if left out"), LAYERS, high=MOST, default=None)
    pad: tuple[int, ...] = integers(
        Message("The zeros added on each side in each layer; 0 if left out"), LAYERS, low=0, high=MOST, default=None
    )
    pool: tuple[int, ...] = integers(
        Message("The side of the pooling window after each layer; 1 for none"), LAYERS, high=MOST, default=None
    )
    pool_stride: tuple[int, ...] = integers(
        Message("The stride of each pooling; its window's side if left out"), LAYERS, high=MOST, default=None
    )
    outputs: int | None = integers(Message("The units of a last, fully connected layer"), high=MOST, default=None)
    image: Array = numbers(Message("A small image to convolve"), ROWS, COLUMNS, symbol="X_{#1#2}", default=None)
    weights: Array = numbers(Message("The filter for the small image"), SIDE, SIDE, symbol="F_{#1#2}", default=None)
    bias: Fraction = numbers(Message("The bias of that filter"), symbol="b", default=Fraction(0))

    @property
    def layers(self) -> list[Layer]:
        ones, zeros = (1,) * len(self.filters), (0,) * len(self.filters)
        pool = self.pool or ones
        columns = self.filters, self.kernel, self.stride or ones, self.pad or zeros, pool, self.pool_stride or pool
        return [Layer(number, *row) for number, row in enumerate(zip(*columns, strict=True), 1)]

    @property
    def pooling(self) -> list[int]:
        """The numbers of the layers that pool."""
        return [layer.number for layer in self.layers if layer.pool > 1]


def padding_once_shows(given: Given, options: Options) -> bool:
    return any(layer.pad >= layer.stride for layer in given.layers)


PADDED_ONCE = Mistake(
    "padded-once", Message("The padding was counted once; it is added on both sides."), when=padding_once_shows
)
NO_FIRST = Mistake(
    "no-plus-one", Message("The filter's moves were counted, but not its first position: add 1 after dividing.")
)
NO_BIASES = Mistake("no-biases", Message("Only the weights were counted; each filter and each unit has a bias too."))
ONE_CHANNEL = Mistake(
    "channels-ignored",
    Message("The input's channels were left out; a filter has weights for every one of them."),
    when=lambda given, _: max([given.channels, *given.filters[:-1]]) > 1,
)
FLIPPED = Mistake(
    "filter-flipped",
    Message("The filter was turned by 180°. A convolution layer lays it on the image as it is."),
    when=lambda given, _: given.image is not None and bool((given.weights != np.flip(given.weights)).any()),
)


def parts(given: Given, options: Options) -> list[Part]:
    def by_layer(name: str, prompt: Message, letter: str, which: list[int], weight: int) -> Part:
        if len(given.filters) == 1:
            return Part(name, prompt, Count(), f"{letter}_1", weight=weight)
        return Part(name, prompt, Count(), letter + "_{#1}", (Axis(letter + "_{#}", which),), weight)

    every = [layer.number for layer in given.layers]
    listed = [by_layer("out", Message("The side of the output of each convolution"), "n", every, 2)]
    if given.pooling:
        listed.append(by_layer("pooled", Message("The side of the output of each pooling"), "m", given.pooling, 1))
    listed.append(by_layer("parameters", Message("The number of parameters of each convolution"), "P", every, 3))
    if given.outputs:
        listed.append(Part("dense", Message("The number of parameters of the fully connected layer"), Count(), "P"))
    if given.image is not None:
        rows, columns = (length - len(given.weights) + 1 for length in given.image.shape)
        axes = Axis("i=#", rows), Axis("j=#", columns)
        number = Number(exact=are_simple([*given.image.flat, *given.weights.flat, given.bias], 1))
        listed.append(Part("sums", Message("The small convolution $Z$, with its bias"), number, "Z_{#1#2}", axes, 2))
        listed.append(Part("relu", Message(r"The feature map $A = \operatorname{ReLU}(Z)$"), number, "A_{#1#2}", axes))
    return listed


def positions(side: Real, window: int, stride: int) -> Fraction:
    """How many places a window takes along one side."""
    return Fraction((side - window) // stride + 1)


def solve(given: Given, options: Options, work: Work) -> None:
    def index(position: int) -> tuple[int, ...]:
        return (position,) if len(given.filters) > 1 else ()

    side, channels, bias = Fraction(given.size), given.channels, 0 if work.makes(NO_BIASES) else 1
    for k, layer in enumerate(given.layers):
        padded = side + layer.pad * (1 if work.makes(PADDED_ONCE) else 2)
        work.note("inputs", (k,), {"side": side, "channels": channels, "padded": padded})
        side = work.step("out", index(k), positions(padded, layer.kernel, layer.stride) - work.makes(NO_FIRST))
        if work.exact:
            reach = (side - 1) * layer.stride + layer.kernel
            work.note("outputs", (k,), {"side": side, "reach": reach, "next": reach + layer.stride})
        if layer.pool > 1:
            place = index(given.pooling.index(layer.number))
            side = work.step("pooled", place, positions(side, layer.pool, layer.pool_stride))
        weights = layer.kernel**2 * (1 if work.makes(ONE_CHANNEL) else channels)
        count = work.step("parameters", index(k), Fraction((weights + bias) * layer.filters))
        work.note("ends", (k,), {"side": side, "parameters": count})
        channels = layer.filters
    if given.outputs:
        work.step("dense", (), (side * side * channels + bias) * given.outputs)
    if given.image is not None:
        convolve(given, work)


def convolve(given: Given, work: Work) -> None:
    weights = np.flip(given.weights) if work.makes(FLIPPED) else given.weights
    windows = work.note("windows", (), np.lib.stride_tricks.sliding_window_view(given.image, weights.shape))
    sums = work.table("sums", (windows * weights).sum(axis=(2, 3)) + given.bias)
    work.table("relu", sums * (sums > 0))


def validate(given: Given, options: Options) -> None:
    side = Fraction(given.size)
    for layer in given.layers:
        stages = [("kernel", layer.kernel, layer.stride, layer.pad), ("pool", layer.pool, layer.pool_stride, 0)]
        for name, window, stride, pad in stages:
            if window > side + 2 * pad:
                cause = Message("this window is wider than its input, whose side is %(side)s", side=side + 2 * pad)
                raise InputError(cause, name, f"[{layer.number}]")
            side = positions(side + 2 * pad, window, stride)
        if layer.pool == 1 < layer.pool_stride:
            raise InputError(
                Message("this layer has no pooling, so its stride must be 1"), "pool_stride", f"[{layer.number}]"
            )
    if (given.image is None) != (given.weights is None):
        missing = "image" if given.image is None else "weights"
        raise InputError(Message("the small convolution needs both an image and a filter"), missing)
    if given.image is not None and len(given.weights) > min(given.image.shape):
        raise InputError(Message("the filter is larger than the image"), "weights")


def draw(rng: Random, options: Options) -> Written:
    """Stack layers whose first is the coarsest, as in real networks; the small convolution has 2 or 3 places a side."""
    later, side = options.layers - 1, 2 if options.image == 3 else 3
    kernel = [rng.choice([3, 5, 7]), *(rng.choice([3, 5]) for _ in range(later))]
    return {
        "size": rng.randrange(24, 50) * options.layers,
        "channels": rng.choice([3, 3, 2, 4]),
        "filters": sorted(rng.sample([4, 5, 6, 8, 10, 12, 16, 20, 24, 32], options.layers)),
        "kernel": kernel,
        "stride": [rng.choice([1, 2, 2, 3]), *(rng.choice([1, 1, 2]) for _ in range(later))],
        "pad": [rng.randint(0, k // 2) for k in kernel],
        "pool": [rng.choice([2, 2, 3]) for _ in kernel],
        "pool_stride": [2] * options.layers,
        "outputs": rng.choice([2, 3, 4, 5, 10]),
        "image": [[rng.randint(0, 4) for _ in range(options.image)] for _ in range(options.image)],
        "weights": [[rng.randint(-2, 2) for _ in range(side)] for _ in range(side)],
        "bias": rng.choice([-2, -1, 1, 2]),
    }


def workable(given: Given, options: Options, trace: Trace) -> bool:
    sums = np.array(trace["sums"])
    is_mixed = sums.all() and 0 < (sums < 0).sum() <= sums.size / 2
    return bool(is_mixed) and 2 <= trace["ends"][-1]["side"] <= 12


EXERCISE = Exercise(
    title=Message("Sizes and parameters of a convolutional network"),
    given=Given,
    options=Options,
    validate=validate,
    draw=draw,
    workable=workable,
    parts=parts,
    solve=solve,
    mistakes=(PADDED_ONCE, NO_FIRST, NO_BIASES, ONE_CHANNEL, FLIPPED),
)
