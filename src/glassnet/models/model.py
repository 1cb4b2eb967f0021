"""What `Classifier` and `Regressor` share."""

from __future__ import annotations

from typing import Any

from glassnet.core.arrays import Array
from glassnet.core.history import History
from glassnet.core.losses import Loss
from glassnet.core.network import Sequential


class Model:
    """A network together with the encoding that turns a table into its inputs."""

    network: Sequential
    history: History
    loss: Loss
    column_names: list[str]
    input_names: list[str]
    output_names: list[str]
    class_names: list[str] | None

    def encode(self, x: Any) -> Array:
        """Turn raw rows into the network's inputs. One flat row gives one flat example."""
        raise NotImplementedError

    def encode_targets(self, y: Any) -> Array:
        """Turn labels or values into the network's targets, one row for each."""
        raise NotImplementedError

    def predict(self, x: Any) -> Any:
        """Return a label or value for each row."""
        raise NotImplementedError
