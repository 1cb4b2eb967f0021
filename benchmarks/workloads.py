"""The training jobs that every engine is timed on.

All end in softmax with cross-entropy, reshuffle each epoch, and use no momentum or decay.
"""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import glassnet as gn


class Workload(NamedTuple):
    data: str
    sizes: tuple[int, ...]
    activation: str
    batch: int
    optimizer: str
    rate: float
    epochs: int

    @property
    def shapes(self):
        """Each weight matrix's (inputs, outputs)."""
        return list(pairwise(self.sizes))


WORKLOADS = {
    "xor": Workload("xor", (2, 8, 2), "tanh", 4, "sgd", 0.5, 2000),
    "spiral": Workload("spiral", (2, 32, 32, 3), "relu", 32, "adam", 0.01, 100),
    "digits": Workload("digits", (64, 64, 10), "relu", 32, "adam", 0.001, 30),
    "nielsen": Workload("fashion", (784, 30, 10), "sigmoid", 10, "sgd", 0.5, 1),
    "fashion-sgd": Workload("fashion", (784, 128, 10), "relu", 32, "sgd", 0.1, 1),
    "fashion-adam": Workload("fashion", (784, 128, 10), "relu", 32, "adam", 0.001, 1),
    "fashion-deep": Workload("fashion", (784, 256, 128, 10), "relu", 128, "adam", 0.001, 2),
    "fashion-wide": Workload("fashion", (784, 512, 512, 10), "relu", 512, "sgd", 0.1, 1),
    # Shapes beyond the usual eight.
    "other-small": Workload("digits", (64, 20, 20, 10), "tanh", 16, "sgd", 0.1, 20),
    "other-large": Workload("fashion", (784, 64, 64, 10), "tanh", 96, "adam", 0.001, 2),
    "full-batch": Workload("digits", (64, 64, 64, 10), "relu", 1792, "adam", 0.01, 100),
}


@cache
def load(data, dtype, folder):
    """Return (x, class indices). `folder` holds Fashion-MNIST, or is None to download it."""
    if data == "xor":
        x, y = gn.datasets.xor()
    elif data == "spiral":
        x, y = gn.datasets.spirals(576, seed=0)
    elif data == "digits":
        from sklearn.datasets import load_digits

        pixels, labels = load_digits(return_X_y=True)
        x, y = pixels[:1792] / 16, labels[:1792]
    else:
        (x, y), _ = gn.datasets.fashion_mnist(folder)
    return np.ascontiguousarray(x, dtype), y
