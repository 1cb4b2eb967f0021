"""Small networks for the tests of the figures, and a check that their text can be read."""

from itertools import combinations, pairwise

import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text

import glassnet as gn


def mlp(*widths, activation=gn.Tanh, output=gn.Sigmoid, dtype="float64"):
    layers = [part for a, b in pairwise(widths) for part in (gn.Dense(a, b), activation())]
    return gn.Sequential(*layers[:-1], *([output()] if output else []), seed=0, dtype=dtype)


def node():
    return gn.Sequential(gn.Dense.from_weights([5, -3, 4, 0.75], 2), gn.Sigmoid())


def two_three_one():
    first = gn.Dense.from_weights([[1, 1, -1], [-1, 1, 1]])
    return gn.Sequential(first, gn.Sigmoid(), gn.Dense.from_weights([0.5, 0, 10]), gn.Sigmoid())


def train(net, x, y, epochs, **options):
    snapshots = gn.Snapshots(net)
    trainer = gn.Trainer(net, gn.CrossEntropy(), gn.GradientDescent(0.5), batch_size=None, seed=0)
    return trainer.fit(x, y, epochs, callback=snapshots, **options), snapshots


def words(drawn):
    """All of a figure's text, in one line."""
    return " ".join(" ".join(text.get_text().split()) for text in drawn.figure.findobj(Text))


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def rendered(drawn):
    """Draw the figure, and return each text that really appears on it, with its box."""
    figure = drawn if isinstance(drawn, Figure) else drawn.figure
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    seen, draw = [], Text.draw
    Text.draw = lambda text, renderer: (seen.append(text), draw(text, renderer))
    try:
        figure.draw_without_rendering()
    finally:
        Text.draw = draw
    return [(t, t.get_window_extent()) for t in seen if t.get_visible() and t.get_text().strip()]


def assert_legible(drawn):
    """No text is cut off by the figure's edge, lies on other text, or is too small to read."""
    texts, page = rendered(drawn), drawn.figure.bbox.padded(1)
    for text, box in texts:
        assert np.all(box.min >= page.min) and np.all(box.max <= page.max), text
        assert text.get_fontsize() >= 7, text
    upright = [(text, box.padded(-0.5)) for text, box in texts if text.get_rotation() % 90 == 0]
    for (first, box), (second, other) in combinations(upright, 2):
        assert not box.overlaps(other), (first, second)
