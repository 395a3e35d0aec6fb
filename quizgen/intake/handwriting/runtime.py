"""Load an ONNX model to run on one thread."""

import os
from typing import TypeAlias

# Or importing it starts a thread that reports its use to its maker. So no other module imports it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

Session: TypeAlias = onnxruntime.InferenceSession


def session(model: str | bytes) -> Session:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every width
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
