"""Where the network diagram puts its units and its labels. Lengths are in inches."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from glassnet.core.activations import Activation
from glassnet.core.arrays import Array, Indices
from glassnet.core.layers import Dense, Dropout
from glassnet.core.network import Sequential
from glassnet.plot.stages import Stage, stages

MOST_UNITS = 16
MOST_COLUMNS = 12
LETTER = 0.083
"""The width of a digit at the size of the labels."""
LINE = 0.2
"""The height of a label."""


@dataclass(frozen=True)
class Column:
    """One column of the diagram: the inputs, or a layer's units."""

    title: str
    stage: Stage
    units: Indices
    """The units that are drawn."""
    dense: int | None = None
    """The index of the Dense layer that feeds the column, if there is one."""
    joined: bool = False
    """Whether that layer's inputs are the column before, so that its weights can be drawn."""


def columns_of(net: Sequential, inputs: int) -> list[Column]:
    """Return the columns to draw. The middle of a wide layer or a deep network is left out."""
    found = stages(net, inputs)
    if not found:
        raise ValueError("The network has no Dense layer, so it has no weights to draw.")
    columns = [
        Column(f"{inputs:,} input{plural(inputs)}", Stage(0, 0, inputs), drawn_units(inputs))
    ]
    for number, stage in enumerate(found, start=1):
        first = net[stage.start]
        named = [
            type(layer).__name__
            for layer in net.layers[stage.start : stage.stop]
            if isinstance(layer, Activation) or not isinstance(layer, Dense | Dropout)
        ]
        size = f"{stage.width:,} {'output' if stage is found[-1] else 'unit'}{plural(stage.width)}"
        deep = [f"hidden {number}"] if len(found) > 3 and stage is not found[-1] else []
        title = "\n".join([size, *named, *deep])
        dense = stage.start if isinstance(first, Dense) else None
        if len(found) < MOST_COLUMNS or number <= 4 or number > len(found) - 4:
            joined = dense is not None and (number == 1 or columns[-1].stage.stop == stage.start)
            columns.append(Column(title, stage, drawn_units(stage.width), dense, joined))
    return columns


def plural(count: int) -> str:
    """Return the ending for a noun after this number."""
    return "" if count == 1 else "s"


def drawn_units(width: int) -> Indices:
    """Return all of a layer's units, or the first and last six."""
    return np.arange(width) if width <= MOST_UNITS else np.r_[:6, width - 6 : width]


class Layout:
    """The places of the units, the edges and the labels, in a room of some (width, height).

    `names` are those beside the first and last columns, and `letters` is the
    length of a number, or 0 for none. With no `room`, it takes what its labels need, within reason.
    """

    def __init__(
        self,
        columns: list[Column],
        names: tuple[list[str], list[str]],
        letters: int,
        example: bool,
        room: tuple[float, float] | None = None,
    ) -> None:
        tallest = max(len(c.units) + (len(c.units) < c.stage.width) for c in columns)
        busiest = max(len(a.units) * len(b.units) for a, b in pairwise(columns))
        number, note = LETTER * letters + 0.06, LETTER * (letters + 4)
        full_radius = max(0.2, number / 2 + 0.03) if example and letters else 0.17
        full_pitch = 2 * full_radius + LINE * (1 + example) + 0.16
        margins = [0.12 + 1.15 * LETTER * max(map(len, side), default=0) for side in names]
        if room is None:
            small = letters > 0 and busiest <= 30 and tallest <= 8 and len(columns) <= 5
            gap = note + number * (1.8 + busiest / 5) if small else min(2.2, 11 / len(columns))
            pitch = full_pitch if small else 0.6 if tallest <= 8 else 0.36
            room = gap * (len(columns) - 1) + sum(margins) + note, max(2, pitch * tallest)
            room = max(room[0], 4.6), room[1]
        self.width, self.height = room

        self.pitch = self.height / tallest
        between = (self.width - sum(margins) - note) / (len(columns) - 1)
        self.notes_fit = letters > 0 and self.pitch > full_pitch - 0.01 and between > note
        self.radius = min(full_radius, 0.4 * self.pitch, 0.3 * max(between, 0.1))
        self.values_fit = letters > 0 and self.radius == full_radius
        left, right = (max(m + self.radius, self.notes_fit * note / 2) for m in margins)
        self.gap = max(0.1, (self.width - left - right) / (len(columns) - 1))
        self.units = [
            unit_places(column, left + index * self.gap, self.height, self.pitch)
            for index, column in enumerate(columns)
        ]
        bundles = [
            np.array(list(product(before, after)))
            for (before, after), column in zip(pairwise(self.units), columns[1:], strict=True)
            if column.joined
        ]
        self.edges = np.concatenate([np.empty((0, 2, 2)), *bundles])

        self.weight_labels = np.empty((0, 2))
        if self.notes_fit and busiest <= 64 and bundles:
            side, rise = 2 * self.radius + 0.1, self.radius + 0.13
            boxes = [(x, y, side, side) for x, y in np.vstack(self.units)]
            for x, y in np.vstack(self.units[1:]):
                boxes += [(x, y - rise, note, LINE), *[(x, y + rise, note, LINE)] * example]
            found = [label_places(bundle, number, np.array(boxes)) for bundle in bundles]
            if all(len(places) for places in found):
                self.weight_labels = np.vstack(found)


def unit_places(column: Column, across: float, height: float, pitch: float) -> Array:
    """Spread a column's units about height 0, with a gap for any that are left out."""
    slots = np.arange(len(column.units), dtype=float)
    if len(column.units) < column.stage.width:
        slots[len(slots) // 2 :] += 1
    spacing = min(height / (slots[-1] + 1), 3 * pitch)
    return np.column_stack([np.full(len(slots), across), (slots[-1] / 2 - slots) * spacing])


def label_places(edges: Array, width: float, taken: Array) -> Array:
    """Find a place on each edge for a label, or return no places if there is no room for all.

    `edges` has shape (n, 2 ends, 2) and joins two columns. `taken` has a row (x, y, width,
    height) for each box to keep clear of. A label goes where its edge is furthest from the
    others, so that it is plain which edge it belongs to. The most crowded edges choose first.
    """
    along = np.linspace(0.1, 0.9, 65)
    spots = edges[:, :1] + along[:, None] * (edges[:, 1:] - edges[:, :1])  # (edge, spot, 2)
    slopes = np.abs(np.diff(edges[..., 1]) / np.diff(edges[..., 0]))
    # How far each other edge stays from the label's box, as (edge, other edge, spot).
    apart = np.abs(spots[:, None, :, 1] - spots[None, :, :, 1]) - (slopes * width + LINE) / 2
    apart[np.diag_indices(len(edges))] = np.inf
    merit = np.minimum(apart.min(axis=1), 0.08) - 0.05 * np.abs(along - 0.45)

    places = np.empty((len(edges), 2))
    for edge in np.argsort(merit.max(axis=1), kind="stable"):
        distance = np.abs(spots[edge, :, None] - taken[:, :2])
        overlaps = np.all(distance < (taken[:, 2:] + [width, LINE]) / 2, axis=2)
        free = ~np.any(overlaps, axis=1)
        if not free.any():
            return places[:0]
        places[edge] = spots[edge, np.where(free, merit[edge], -np.inf).argmax()]
        taken = np.vstack([taken, [*places[edge], width, LINE]])
    return places


def written(value: float, digits: int) -> str:
    """Write a number with up to `digits` decimals: fewer if it is large, and never a false 0."""
    size = abs(value)
    if size >= 1e5 or 0 < size < 0.5 * 10**-digits:
        mantissa, power = f"{value:.0e}".split("e")
        text = f"{mantissa}e{int(power)}"
    else:
        text = f"{value + 0.0:.{max(0, digits + 1 - len(str(int(size))))}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    return text.replace("-", "−")
