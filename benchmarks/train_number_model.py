"""Train the small model that reads numbers and sees corrections, on made-up handwriting alone.

python benchmarks/train_number_model.py quizgen/intake/handwriting/number_model.onnx [--steps 32000]

It needs `torch` and `onnx` beside the `scan` extra, and takes about 35 minutes on one core.
"""

import argparse
import time

import cv2
import made_up_writing
import numpy as np
import torch
from torch import nn

from quizgen.intake.handwriting.number_model import HEIGHT, WIDTH_STEP, fitted
from quizgen.intake.handwriting.spelling import SYMBOLS

BATCH, POOL = 32, 40
"""Lines are made `POOL` batches at a time, and sorted by width."""


def layer(inputs, outputs, size=3, stride=1):
    return [nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]


class Network(nn.Module):
    """For every fourth column: the logits of no symbol and of each symbol, and that of a strike."""

    def __init__(self):
        super().__init__()
        self.picture = nn.Sequential(
            *layer(1, 32, 5, 2), *layer(32, 48, 3, 2), *layer(48, 64), *layer(64, 64, 3, (2, 1)), *layer(64, 96)
        )
        self.columns = nn.Sequential(nn.Conv1d(96 * HEIGHT // 8, 128, 1, bias=False), nn.BatchNorm1d(128), nn.ReLU())
        self.context = nn.LSTM(128, 64, bidirectional=True, batch_first=True)
        self.out = nn.Linear(128, len(SYMBOLS) + 2)

    def forward(self, lines):
        with torch.autocast("cpu", enabled=self.training):
            seen = self.picture(lines)
        columns = self.columns(seen.float().flatten(1, 2)).transpose(1, 2)
        logits = self.out(columns + self.context(columns)[0])
        return logits[..., :-1], logits[..., -1]


class Probabilities(nn.Module):
    def __init__(self, network):
        super().__init__()
        self.network = network

    def forward(self, lines):
        symbols, strike = self.network(lines)
        return symbols.softmax(-1), strike.amax(1).sigmoid()


def pool(rng):
    examples = []
    for _ in range(BATCH * POOL):
        strokes, label, struck = made_up_writing.example(rng)
        examples.append((fitted(made_up_writing.scanned(strokes, rng))[:, :400], label, struck))
    examples.sort(key=lambda example: example[0].shape[1])
    return [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]


def batches(rng):
    """Each batch comes a second time, a pool later, since making it costs as much as learning from it."""
    earlier = []
    while True:
        fresh = pool(rng)
        both, earlier = fresh + earlier, fresh
        yield from (both[index] for index in rng.permutation(len(both)))


def loss_of(network, batch, rng):
    lines, labels, struck = zip(*batch, strict=True)
    stretch = rng.uniform(0.88, 1.15)
    lines = [cv2.resize(line, None, fx=stretch, fy=1) for line in lines]
    pictures = np.zeros(
        (len(lines), 1, HEIGHT, -(-max(line.shape[1] for line in lines) // WIDTH_STEP) * WIDTH_STEP), np.float32
    )
    for picture, line in zip(pictures, lines, strict=True):
        picture[0, :, : line.shape[1]] = line
    symbols, strike = network(torch.from_numpy(pictures).contiguous(memory_format=torch.channels_last))
    struck = torch.tensor(struck, dtype=torch.float32)
    misread = nn.functional.ctc_loss(
        symbols.log_softmax(-1).transpose(0, 1),
        torch.tensor([SYMBOLS.index(symbol) + 1 for label in labels for symbol in label]),
        [symbols.shape[1]] * len(labels),
        [len(label) for label in labels],
        reduction="none",
        zero_infinity=True,
    )
    return (misread * (1 - struck)).mean() + 2 * nn.functional.binary_cross_entropy_with_logits(strike.amax(1), struck)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output")
    parser.add_argument("--steps", type=int, default=32000)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    network = Network()
    network.picture.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=arguments.steps, pct_start=0.1)
    losses = []
    for step, batch in zip(range(1, arguments.steps + 1), batches(rng), strict=False):
        loss = loss_of(network, batch, rng)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 250 == 0:
            print(f"step {step}: loss {np.mean(losses[-250:]):.3f}, {time.process_time():.0f} s", flush=True)
    torch.onnx.export(
        Probabilities(network).eval(),
        (torch.zeros(1, 1, HEIGHT, 96),),
        arguments.output,
        input_names=["x"],
        output_names=["frames", "struck"],
        dynamic_axes={"x": {3: "width"}, "frames": {1: "frames"}},
        dynamo=False,
    )


if __name__ == "__main__":
    main()
