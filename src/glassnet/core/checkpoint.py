"""Making an epoch all or nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from glassnet.core.arrays import Array

if TYPE_CHECKING:
    from glassnet.core.training import Trainer

CHANGEABLE = (np.ndarray, list, dict)


class Checkpoint:
    """A `with` block that, if it ends in an error or Ctrl-C, puts the trainer back as it was."""

    def __init__(self, trainer: Trainer, weights: Array) -> None:
        self.trainer = trainer
        self.weights = weights

    def __enter__(self) -> None:
        self.saved_weights = self.weights.copy()
        self.saved_rng = self.trainer.rng.bit_generator.state
        self.saved_epochs = len(self.trainer.history.epochs)
        self.saved_optimizer = {
            name: value.copy() if isinstance(value, CHANGEABLE) else value
            for name, value in vars(self.trainer.optimizer).items()
        }

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        if error is not None:
            self.weights[:] = self.saved_weights
            self.trainer.rng.bit_generator.state = self.saved_rng
            del self.trainer.history.epochs[self.saved_epochs :]
            self.trainer.optimizer.__dict__ = self.saved_optimizer
            if not self.trainer.history:
                self.trainer.starting_weights = None
