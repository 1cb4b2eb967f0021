"""The playground's window: it draws a `State`, one frame at a time."""

from __future__ import annotations

import textwrap
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from glassnet.core.history import History
from glassnet.plot import style
from glassnet.plot.boundary import Boundary
from glassnet.plot.curves import Curves
from glassnet.plot.diagram import Diagram
from glassnet.plot.grid import Slice
from glassnet.plot.playground_controls import WIDTH, Controls
from glassnet.plot.playground_data import picked
from glassnet.plot.playground_state import State
from glassnet.plot.replay_painter import Painter
from glassnet.plot.replay_views import Views
from glassnet.plot.rows import Rows

SIZE = 12.6, 6.9
TOP = 0.9
"""The panels end at this share of the height. Above them are the scores and any trouble."""
MOST_POINTS = 1000
"""The loss curve of a long run is drawn through this many of its epochs."""


class Window:
    """Controls and panels on a figure. Call `frame` again and again."""

    def __init__(self, figure: Figure, state: State) -> None:
        self.figure, self.state = figure, state
        self.controls = Controls(figure, state)
        self.fixtures = list(figure.axes)
        self.scores = figure.text(WIDTH + 0.02, 0.98, "", va="top", fontsize=style.LABEL_SIZE)
        self.words = figure.text(WIDTH + 0.02, 0.943, "", va="top", fontsize=style.SMALL_SIZE - 1)
        self.built_for: object = None
        self.painted_for: object = None
        self.frame()
        figure.canvas.mpl_connect("draw_event", self._redrawn)
        figure.canvas.mpl_connect("key_press_event", self._key)

    def frame(self) -> None:
        """Train a little if playing, and show whatever has changed."""
        state, controls = self.state, self.controls
        state.advance()
        needed = state.trainer, controls.view, controls.example, self.figure.bbox.bounds
        if needed != self.built_for:
            self.built_for = needed
            self._build()
        if controls.touched or self.painted_for != (state.playing, state.epochs, state.trouble):
            self._paint()

    def _paint(self) -> None:
        state, controls = self.state, self.controls
        if controls.touched or state.playing != (
            controls.buttons["play"].label.get_text() == "Pause"
        ):
            controls.sync()
            controls.touched, self.painter.stale = False, True
        self.painted_for = state.playing, state.epochs, state.trouble

        self.scores.set_text(state.scores)
        self.words.set_text(
            textwrap.fill(state.trouble or state.data.note, int(11 * self.figure.get_figwidth()))
        )
        self.words.set_color(style.NEGATIVE if state.trouble else style.GREY)
        if controls.view == "Python code":
            self._show_code()
        self.views.update(state.trainer.net)
        epochs = state.trainer.history.epochs
        self.curves.update(History(epochs[: -1 : 1 + len(epochs) // MOST_POINTS] + epochs[-1:]))
        self.painter.paint()

    def _build(self) -> None:
        """Make new panels. They start from the untrained network, which can always be drawn."""
        figure, state, view = self.figure, self.state, self.controls.view
        for ax in figure.axes:
            if ax not in self.fixtures:
                ax.remove()
        figure.set_layout_engine("constrained", rect=(WIDTH, 0, 1 - WIDTH, TOP), w_pad=0.12)
        grid = figure.add_gridspec(2, 2, left=WIDTH, right=1, bottom=0.12, top=TOP - 0.05)
        net = state.data.with_names(state.starting_network())
        self.views = Views(grid, net, *state.data.raw, inside=view == "network")
        self.curves = Curves(History(), log=True, names=("training", "test"), ax=self.views.loss_ax)

        moving: list[Artist] = [self.scores, self.words, *self.curves.artists]
        if view.endswith("pass"):
            moving += self._show_pass(net, figure.add_subplot(grid[:, 1]))
        elif view == "Python code":
            ax = figure.add_subplot(grid[:, 1])
            ax.set_axis_off()
            self.code = ax.text(-0.05, 1, "", va="top", family="monospace", parse_math=False)
        rescaling = [self.curves.ax, *self.views.rescaling]
        self.painter = Painter(figure, [*self.views.artists, *moving], rescaling)
        self.controls.touched = True

    def _show_pass(self, net: object, ax: Axes) -> list[Artist]:
        """Follow one training row through the network, and ring it among the others."""
        state, prediction = self.state, self.views.prediction
        row = self.controls.example % len(state.data.train[0])
        x, y = (
            picked(raw, np.array([row])) if state.data.encoder else raw[[row]]
            for raw in state.data.raw
        )
        if self.controls.view == "forward pass":
            self.views.panels.append(Diagram(net, x, ax=ax))
        else:
            self.views.panels.append(Diagram(net, x, y, state.trainer.loss, ax=ax))

        rows = Rows(net, x, y)
        target = rows.in_own_units(rows.targets())[0, 0]
        is_a = (
            rows.class_names(None)[rows.classes()[0]] if state.data.has_classes else f"{target:.3g}"
        )
        ax.set_title(
            f"{ax.get_title()}\nTraining row {row}, whose target is {style.shorten(is_a)}",
            parse_math=False,
        )
        if isinstance(prediction, Boundary):
            place = Slice(Rows(net, *state.data.raw), 2, None).values[row]
        elif rows.x.shape[1] == 1:
            place = Slice(rows, 1, None).values[0, 0], target
        else:
            return []
        return prediction.ax.plot(*place, "o", ms=16, mfc="none", mec="red", mew=2, zorder=4)

    def _show_code(self) -> None:
        """Write the code as large as it fits. It is too much text to redraw in every frame."""
        code = "Pause to see the code." if self.state.playing else self.state.code
        lines, (width, height) = code.splitlines(), style.inches(self.code.axes)
        size = min(11, 118 * width / max(map(len, lines)), 56 * height / len(lines))
        if code != self.code.get_text():
            self.code.set(text=code, fontsize=size)
            self.painter.stale = True

    def _redrawn(self, event: object) -> None:
        self.painter.stale = True

    def _key(self, event: Any) -> None:
        if event.key == " ":
            self.controls.toggle()
