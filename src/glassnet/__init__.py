"""glassnet: feedforward neural networks that you can see through, in plain NumPy."""

from importlib import import_module
from typing import TYPE_CHECKING

from glassnet.core import initializers
from glassnet.core.activations import (
    ELU,
    Activation,
    LeakyReLU,
    PReLU,
    ReLU,
    Sigmoid,
    Softmax,
    Step,
    Tanh,
)
from glassnet.core.backprop import backprop
from glassnet.core.checks.divergence import DivergenceError
from glassnet.core.evaluation import evaluate
from glassnet.core.history import Epoch, History
from glassnet.core.labels import one_hot
from glassnet.core.layers import Dense, Dropout, Layer
from glassnet.core.losses import CrossEntropy, Loss, Quadratic
from glassnet.core.network import Sequential
from glassnet.core.optimizers import Adam, GradientDescent, Optimizer
from glassnet.core.schedules import CosineDecay, ExponentialDecay, StepDecay
from glassnet.core.snapshots import Snapshots
from glassnet.core.splitting import split
from glassnet.core.stacks import mlp
from glassnet.core.training import Trainer
from glassnet.data import datasets
from glassnet.data.idx import read_idx

__version__ = "0.1.0"

# The rest is imported on first use, so a script that only trains does not wait for it.
if TYPE_CHECKING:
    from glassnet import plot
    from glassnet.data.csv.reader import read_csv
    from glassnet.data.table import Table
    from glassnet.models.classifier import Classifier
    from glassnet.models.loading import load
    from glassnet.models.regressor import Regressor
    from glassnet.models.saving import save
    from glassnet.plot.live.playground import playground
    from glassnet.plot.live.replay import replay
    from glassnet.teach.diagnosis import diagnose
    from glassnet.teach.exercises import exercise
    from glassnet.teach.explanation import explain
    from glassnet.teach.gradient_check import check_gradients
else:
    _MODULES = {
        "read_csv": "data.csv.reader",
        "Table": "data.table",
        "Classifier": "models.classifier",
        "Regressor": "models.regressor",
        "save": "models.saving",
        "load": "models.loading",
        "explain": "teach.explanation",
        "exercise": "teach.exercises",
        "check_gradients": "teach.gradient_check",
        "diagnose": "teach.diagnosis",
        "replay": "plot.live.replay",
        "playground": "plot.live.playground",
    }

    def __getattr__(name: str) -> object:
        if name == "plot":
            return import_module("glassnet.plot")
        if name in _MODULES:
            return getattr(import_module(f"glassnet.{_MODULES[name]}"), name)
        raise AttributeError(f"module 'glassnet' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "ELU",
    "Activation",
    "Adam",
    "Classifier",
    "CosineDecay",
    "CrossEntropy",
    "Dense",
    "DivergenceError",
    "Dropout",
    "Epoch",
    "ExponentialDecay",
    "GradientDescent",
    "History",
    "Layer",
    "LeakyReLU",
    "Loss",
    "Optimizer",
    "PReLU",
    "Quadratic",
    "ReLU",
    "Regressor",
    "Sequential",
    "Sigmoid",
    "Snapshots",
    "Softmax",
    "Step",
    "StepDecay",
    "Table",
    "Tanh",
    "Trainer",
    "backprop",
    "check_gradients",
    "datasets",
    "diagnose",
    "evaluate",
    "exercise",
    "explain",
    "initializers",
    "load",
    "mlp",
    "one_hot",
    "playground",
    "plot",
    "read_csv",
    "read_idx",
    "replay",
    "save",
    "split",
]
