"""How a layer keeps its parameters: as float arrays of a fixed shape, in its network's dtype."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from glassnet.core.arrays import Array
from glassnet.core.checks.values import parameter_array


class HasParameters:
    """The bookkeeping half of `Layer`."""

    parameter_names: tuple[str, ...] = ()
    """The attributes that training adjusts."""

    dtype: np.dtype[Any] | None = None
    """The parameters' number type. It is set when the layer first joins a network."""

    @property
    def parameters(self) -> dict[str, Array]:
        """The layer's own parameter arrays (not copies), by name."""
        return {name: getattr(self, name) for name in self.parameter_names}

    def initialize(self, rng: np.random.Generator) -> None:
        """Draw any random starting values. The first network that takes the layer calls this."""

    def __setattr__(self, name: str, value: Any) -> None:
        """Check and copy whatever is assigned to a parameter."""
        if name in self.parameter_names:
            label = f"{type(self).__name__}.{name}"
            value = parameter_array(value, label, getattr(self, name, None), self.dtype)
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        """Show the class and its plain settings, as in `LeakyReLU(slope=0.1)`."""
        settings = [
            f"{name}={value!r}"
            for name, value in vars(self).items()
            if isinstance(value, int | float | str) and not name.startswith("_")
        ]
        return f"{type(self).__name__}({', '.join(settings)})"


def adopt(layer: HasParameters, dtype: np.dtype[Any], rng: np.random.Generator) -> None:
    """Give a layer its starting values and its dtype, as it joins its first network."""
    layer.initialize(rng)
    layer.dtype = dtype
    for name, array in layer.parameters.items():
        setattr(layer, name, array)  # Assignment casts to the dtype.


def pack(layers: Sequence[HasParameters]) -> Array:
    """Copy all parameters into one flat vector, and make each layer's arrays views of it.

    One subtraction then updates the whole network. Arrays that were read from the layers
    earlier are no longer part of it, so they keep their values.
    """
    slots = [(layer, name, array) for layer in layers for name, array in layer.parameters.items()]
    vector = np.concatenate([array for _, _, array in slots], axis=None)
    start = 0
    for layer, name, array in slots:
        view = vector[start : start + array.size].reshape(array.shape)
        vars(layer)[name] = view  # Plain assignment would copy it.
        start += array.size
    return vector
