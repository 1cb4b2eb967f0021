"""Evenly spaced points along one or two of x's columns, in the user's own units."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glassnet.core.arrays import Array
from glassnet.core.checks.values import describe
from glassnet.data.table import Table, is_missing
from glassnet.plot.limits import Range
from glassnet.plot.rows import Rows, input_names

Column = int | str


class Slice:
    """A line or a plane through the space of inputs. Other columns stay at a typical value.

    `names` and `values` hold the names and the cells of the columns that vary.
    """

    def __init__(self, rows: Rows, dimensions: int, columns: Sequence[Column] | None) -> None:
        self.rows = rows
        self.all_names, self.all_values = raw_columns(rows)
        self.chosen = self._default(dimensions) if columns is None else self._find(columns)
        if len(set(self.chosen)) != dimensions or len(self.chosen) != dimensions:
            found = [self.all_names[index] for index in self.chosen]
            raise ValueError(
                f"This figure needs {dimensions} different columns of numbers, but it has "
                f"{describe(found)}. For one input, use gn.plot.regression_fit; "
                "gn.plot.confusion_matrix and gn.plot.hidden_space take any inputs."
            )
        self.names = [self.all_names[index] for index in self.chosen]
        self.values: list[Array] = [self.all_values[index] for index in self.chosen]

    @property
    def note(self) -> str:
        """What a reader must know if there are more columns than the figure shows."""
        others = [column for i, column in enumerate(self.all_values) if i not in self.chosen]
        if not others:
            return ""
        held = "median" if all(map(is_numeric, others)) else "median or commonest value"
        if len(others) == 1:
            return f"A slice: the other column is held at its {held}."
        return f"A slice: the other {len(others):,} columns are each held at their {held}."

    def inputs(self, ranges: Sequence[Range], steps: int) -> Array:
        """Return the network's inputs at `steps` points along each range, the first fastest."""
        axes = np.meshgrid(*(np.linspace(*ends, steps) for ends in ranges))
        varied = dict(zip(self.chosen, axes, strict=True))
        sample = self.rows.sample(20_000)[0]
        columns = [
            varied[i].ravel() if i in varied else np.full(axes[0].size, typical(column[sample]))
            for i, column in enumerate(self.all_values)
        ]
        if self.rows.model is None:
            return np.column_stack(columns)
        return self.rows.model.encode(Table(dict(zip(self.all_names, columns, strict=True))))

    def _default(self, dimensions: int) -> list[int]:
        """Choose the first columns of numbers, passing over any that are nearly constant."""
        numeric = [i for i, column in enumerate(self.all_values) if is_numeric(column)]
        sample = self.rows.sample()[0]
        cells = [self.all_values[i][sample] for i in numeric]
        dull = [np.mean(column == typical(column)) > 0.9 for column in cells]
        return sorted(numeric[i] for i in np.argsort(dull, kind="stable")[:dimensions])

    def _find(self, columns: Sequence[Column]) -> list[int]:
        found = []
        for column in [columns] if isinstance(columns, str | int) else columns:
            if column not in self.all_names and column not in range(len(self.all_names)):
                raise ValueError(
                    f"There is no column {column!r}. Give a name from {describe(self.all_names)} "
                    f"or an index from 0 to {len(self.all_names) - 1}."
                )
            found.append(self.all_names.index(column) if isinstance(column, str) else int(column))
            if not is_numeric(self.all_values[found[-1]]):
                raise ValueError(f"Column {column!r} holds text, but an axis needs numbers.")
        return found


def raw_columns(rows: Rows) -> tuple[list[str], list[NDArray[Any]]]:
    """Return the names and the cells of x's columns, as they were before a model encoded them."""
    if rows.model is None:
        return input_names(rows.subject, rows.x.shape[1]), list(rows.x.T)
    table = rows.model.table(rows.given_x)
    return list(table.columns), [table[name] for name in table.columns]


def is_numeric(column: NDArray[Any]) -> bool:
    """Whether a column holds numbers, and not only gaps."""
    return column.dtype != object and not np.isnan(column).all()


def typical(column: NDArray[Any]) -> Any:
    """Return a column's median, or its commonest text."""
    cells = column[~is_missing(column)]
    if len(cells) == 0:
        return column[0]
    if column.dtype != object:
        return np.median(cells)
    texts, counts = np.unique(cells, return_counts=True)
    return texts[counts.argmax()]
