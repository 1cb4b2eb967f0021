"""glassnet: feedforward neural networks that you can see through, in plain NumPy."""

from importlib import import_module
from typing import Any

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

__all__ = [
    "ELU",
    "Activation",
    "Adam",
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
    "Sequential",
    "Sigmoid",
    "Snapshots",
    "Softmax",
    "Step",
    "StepDecay",
    "Tanh",
    "Trainer",
    "backprop",
    "datasets",
    "evaluate",
    "initializers",
    "mlp",
    "one_hot",
    "read_idx",
    "split",
]

_ON_FIRST_USE = {
    "read_csv": "data.csv_reader",
    "Table": "data.table",
    "Classifier": "models.classifier",
    "Regressor": "models.regressor",
    "save": "models.saving",
    "load": "models.loading",
    "explain": "teach.explanation",
    "exercise": "teach.exercises",
    "check_gradients": "teach.gradient_check",
    "diagnose": "teach.diagnosis",
    "replay": "plot.replay",
    "playground": "plot.playground",
}


def __getattr__(name: str) -> Any:
    if name == "plot":
        return import_module("glassnet.plot")
    if name in _ON_FIRST_USE:
        return getattr(import_module(f"glassnet.{_ON_FIRST_USE[name]}"), name)
    raise AttributeError(f"module 'glassnet' has no attribute {name!r}")
