"""Learning curves, gradient sizes, the loss landscape, weight images and activations."""

import numpy as np
import pytest
from drawing import legend, mlp, train, two_three_one, words

import glassnet as gn
from glassnet.plot import landscape
from glassnet.plot.curves import Curves

X, Y = gn.datasets.moons(30, seed=0)


def history(losses, validation=None):
    pairs = zip(losses, validation or [None] * len(losses), strict=True)
    return gn.History([gn.Epoch(i, 0.1, loss, None, held) for i, (loss, held) in enumerate(pairs)])


def test_curves_show_both_losses_and_ring_the_best():
    ax = gn.plot.learning_curves(history([3, 2, 1], [4, 2.5, 3]))
    drawn = [line.get_xydata().tolist() for line in ax.lines]
    assert drawn == [[[0, 3], [1, 2], [2, 1]], [[0, 4], [1, 2.5], [2, 3]], [[1, 2.5]]]
    assert legend(ax) == ["training", "validation"]


@pytest.mark.parametrize(
    ("losses", "log", "scale"),
    [
        ([1, 0.5], None, "linear"),
        ([1, 0.001], None, "log"),
        ([1, 0], None, "linear"),
        ([1, 0], True, "log"),
        ([1], True, "log"),
    ],
)
def test_the_scale_suits_the_losses(losses, log, scale):
    assert gn.plot.learning_curves(history(losses), log=log).get_yscale() == scale


def test_runs_are_compared_by_name():
    ax = gn.plot.learning_curves({0.1: history([2, 1]), "_b": [history([5, 4]), history([7])]})
    assert [list(line.get_ydata()) for line in ax.lines] == [[2, 1], [5, 4], [7]]
    assert [line.get_color() for line in ax.lines] == [gn.plot.COLORS[i] for i in (0, 1, 1)]
    assert legend(ax) == ["0.1", "_b"]


@pytest.mark.parametrize("log", [False, True])
def test_live_curves_stay_inside_the_axes_which_seldom_move(log):
    panel, limits = Curves(gn.History(), log=log), set()
    losses = list(50 / np.arange(1, 200))
    for count in range(1, 200):
        panel.update(history(losses[:count]))
        (_, right), (low, high) = panel.ax.get_xlim(), panel.ax.get_ylim()
        assert count - 1 <= right and low <= losses[count - 1] and losses[0] <= high
        limits.add((right, low, high))
    assert len(limits) < 20


def test_gradient_sizes_match_the_worked_example():
    first = np.hypot(3, 2) * np.hypot(0.0012056884, 0.0241137674)
    second = np.linalg.norm([0.3602914160, 0.2651688662, 0.0024276245])
    ax = gn.plot.gradient_sizes(two_three_one(), [3, -2], 1)
    np.testing.assert_allclose(ax.lines[0].get_data(), [[1, 2], [first, second]], rtol=1e-7)


def test_a_gradient_of_zero_is_marked():
    dead = gn.Sequential(gn.Dense(2, 3, bias=-9), gn.ReLU(), gn.Dense(3, 1), seed=0)
    ax = gn.plot.gradient_sizes({"dead": dead, "alive": mlp(2, 3, 1)}, X, Y, gn.Quadratic())
    assert list(ax.lines[1].get_xdata()) == [1, 2]
    assert "exactly 0" in words(ax) and legend(ax) == ["dead", "alive"]


def test_filter_normalised_directions_match_each_units_length_and_spare_the_biases():
    net = gn.Sequential(gn.Dense.from_weights([[3, 0, 50], [4, 0, 120]], 7), gn.PReLU())
    direction = landscape.filter_normalised(net, np.random.default_rng(0))
    np.testing.assert_allclose(np.linalg.norm(direction[:6].reshape(2, 3), axis=0), [5, 0, 130])
    assert not direction[6:].any()


def test_with_two_parameters_the_landscape_and_the_path_are_exact(monkeypatch):
    drawn = []
    monkeypatch.setattr(landscape, "draw_contours", lambda ax, *rest: drawn.extend(rest))
    x, net = X[:, 0], mlp(1, 1)
    _, path = train(net, x, Y, 20)
    ax = gn.plot.loss_landscape(net, x, Y, path=path, steps=5)

    points = np.array([[then[0].weights.item(), then[0].biases.item()] for _, then in path])
    moves, track = points - points[-1], ax.lines[-1].get_xydata()
    turn = np.linalg.lstsq(track, moves)[0]  # From the figure's axes to (w, b).
    np.testing.assert_allclose(turn @ turn.T, np.eye(2), atol=1e-9)
    np.testing.assert_allclose(track @ turn, moves, atol=1e-9)
    alphas, betas, losses, _ = drawn
    for i, j in np.ndindex(5, 5):
        w, b = points[-1] + [alphas[j], betas[i]] @ turn
        assert losses[i, j] == pytest.approx(np.mean(np.logaddexp(0, w * x + b) - Y * (w * x + b)))
    assert "100.0%" in words(ax)


def test_weight_images_are_the_columns_of_w_row_by_row():
    weights = np.arange(18).reshape(6, 3)
    ax = gn.plot.weight_images(gn.Sequential(gn.Dense.from_weights(weights)), (2, 3), most=2)
    sheet = ax.images[0].get_array()
    assert sheet[:, :3].tolist() == [[0, 3, 6], [9, 12, 15]]
    assert sheet[:, 4:].tolist() == [[1, 4, 7], [10, 13, 16]]
    assert "first 2 of 3 units" in words(ax)


class Square(gn.Activation):
    def function(self, z):
        return z**2

    def derivative(self, z, a):
        return 2 * z


@pytest.mark.parametrize(
    ("activation", "function", "derivative"),
    [
        (Square(), np.square, lambda z: 2 * z),
        (gn.Tanh(), np.tanh, lambda z: np.cosh(z) ** -2),
        (gn.Softmax(), lambda z: 1 / (1 + np.exp(-z)), lambda z: 0.5 / (1 + np.cosh(z))),
    ],
)
def test_an_activation_and_its_derivative(activation, function, derivative):
    lines = gn.plot.activations(activation, span=(-2, 3)).lines[-2:]
    for line, expected in zip(lines, (function, derivative), strict=True):
        z, drawn = line.get_data()
        np.testing.assert_allclose(drawn, expected(z), equal_nan=False)


def test_a_jump_is_a_gap_but_a_kink_is_not():
    function, derivative = gn.plot.activations(gn.ReLU()).lines[-2:]
    assert np.isnan(function.get_ydata()).sum() == 0
    assert np.isnan(derivative.get_ydata()).sum() == 1
