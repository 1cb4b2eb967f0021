"""Checking a student's own loss and gradient functions, written in plain NumPy."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from glassnet.core.arrays import Array
from glassnet.core.checks.values import describe, floats
from glassnet.teach.checking.comparison import Comparison, compare
from glassnet.teach.checking.report import GradientReport
from glassnet.teach.checking.slopes import Gauge
from glassnet.teach.checking.twin import activation_slip

Function = Callable[..., Any]


def check_functions(
    loss: Function, gradient: Function, parameters: Any, data: tuple[Any, ...]
) -> GradientReport:
    """Compare gradient(parameters, *data) with the slopes of loss(parameters, *data)."""
    arrays = {name: floats(leaf, name).copy() for name, leaf in _leaves(parameters).items()}
    if not arrays or not all(array.size for array in arrays.values()):
        raise ValueError("The parameters hold an empty array, or none. There is nothing to check.")
    rows = _example_count(data)

    def call(function: Function) -> Any:  # On copies, which the function is free to change.
        return function(_filled(parameters, [array.copy() for array in arrays.values()]), *data)

    def value() -> Array:
        return _one_number(call(loss))

    def check(name: str, gradients: dict[str, Array]) -> Comparison:
        return compare("", name, gradients[name], Gauge(value, arrays[name], np.ones(())), rows)

    if not np.isfinite(value()):
        raise ValueError(f"The loss is {value()} at these parameters, and it must be finite.")
    gradients = _gradients(call(gradient), parameters)
    comparisons = [check(name, gradients) for name in reversed(arrays)]
    wrong = next((each for each in comparisons if each.verdict == "wrong"), None)
    if wrong and len(data) == 2 and (slip := activation_slip(comparisons, arrays, *data)):
        wrong.slip, wrong.note = slip

    if unjudged := [each for each in comparisons if each.verdict == "not judged"]:
        rng = np.random.default_rng(0)
        for array in arrays.values():
            array[...] = rng.normal(size=array.shape) / np.sqrt(max(array.shape, default=1))
        gradients = _gradients(call(gradient), parameters)
        for comparison in unjudged:
            comparison.at_random = check(comparison.name, gradients)
    return GradientReport(comparisons, [])


def _example_count(data: tuple[Any, ...]) -> int | None:
    """Count the examples in x. They are its rows, unless y shows that they are its columns."""
    shapes = [array.shape for array in data[:2] if getattr(array, "shape", ())]
    if not shapes:
        return len(data[0]) if data and isinstance(data[0], list) else None
    return int(shapes[0][0 if shapes[0][0] == shapes[-1][0] else -1])


def _branches(tree: Any) -> list[Any] | None:
    """Return the keys of a dict or list of arrays, from input to output. None for one array."""
    if isinstance(tree, dict):  # W1, b1, W2, b2, however they were listed.
        return sorted(tree, key=lambda key: [int(n) for n in re.findall(r"\d+", str(key))])
    if isinstance(tree, list | tuple) and _holds_arrays(tree):
        return list(range(len(tree)))
    return None


def _holds_arrays(tree: Any) -> bool:
    if isinstance(tree, list | tuple):
        return any(map(_holds_arrays, tree))
    return isinstance(tree, np.ndarray | dict)


def _leaves(tree: Any, name: str = "") -> dict[str, Any]:
    """Name each array in the parameters: "W1" in a dict, and "parameters[0]" in a list."""
    keys = _branches(tree)
    if keys is None:
        return {name or "parameters": tree}
    leaves = {}
    for key in keys:
        plain = not name and isinstance(key, str)
        leaves |= _leaves(tree[key], key if plain else f"{name or 'parameters'}[{key!r}]")
    return leaves


def _filled(tree: Any, arrays: list[Array]) -> Any:
    """Build the parameters' structure anew, using up `arrays` in the order of `_leaves`."""
    keys = _branches(tree)
    if keys is None:
        return arrays.pop(0)
    filled = {key: _filled(tree[key], arrays) for key in keys}
    if isinstance(tree, dict):
        return {key: filled[key] for key in tree}
    return getattr(tree, "_make", type(tree))(filled.values())  # A named tuple has `_make`.


def _gradients(given: Any, parameters: Any) -> dict[str, Array]:
    return dict(zip(_leaves(parameters), _matched(given, parameters), strict=True))


def _matched(given: Any, tree: Any) -> list[Array]:
    """Return the gradient's arrays in the order of `_leaves`. "dW1" may stand for "W1"."""
    keys = _branches(tree)
    parts = None
    if keys is None and isinstance(given, np.ndarray | np.number | int | float | list):
        return [np.array(given, np.float64)]
    if isinstance(tree, dict) and isinstance(given, dict):
        parts = [given.get(key, given.get(f"d{key}")) for key in keys or ()]
    elif keys and isinstance(tree, list | tuple) and isinstance(given, list | tuple):
        parts = list(given) if len(given) == len(tree) else None
    if keys is None or parts is None or any(part is None for part in parts):
        found = f"the keys {list(given)}" if isinstance(given, dict) else describe(given)
        needed = "one array" if keys is None else f"a {type(tree).__name__} with entries {keys}"
        raise ValueError(
            f"The gradient function returned {found}, but it must return {needed}, laid out as "
            "the parameters are, and nothing else."
        )
    return [
        array for key, part in zip(keys, parts, strict=True) for array in _matched(part, tree[key])
    ]


def _one_number(value: Any) -> Array:
    number = np.asarray(None if isinstance(value, tuple) else value)
    if number.size != 1 or number.dtype.kind not in "iuf":
        raise ValueError(
            f"The loss function must return one number, but it returned {describe(value)}. "
            "Take the mean over the rows, and check that the loss comes before the gradient."
        )
    return number.astype(np.float64).reshape(())
