"""Load an ONNX model to run on one thread."""

import onnxruntime


def session(model: str | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every width
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
