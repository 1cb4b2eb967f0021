"""The figures that draw rows: boundary, fit, hidden space, hidden units and confusion matrix."""

import numpy as np
import pytest
from drawing import legend, mlp, train, words
from matplotlib.colors import to_rgb

import glassnet as gn
from glassnet.plot.boundary import Boundary
from glassnet.plot.fit import Fit
from glassnet.plot.space import HiddenSpace

X, Y = gn.datasets.spirals(60, seed=0)


def linear(weights, biases, output=gn.Sigmoid):
    return gn.Sequential(gn.Dense.from_weights(weights, biases), output())


def border(panel):
    return np.vstack([path.vertices for path in panel.regions.border.get_paths()])


def markers(ax):
    return [np.asarray(each.get_offsets()) for each in ax.collections if len(each.get_sizes())]


def shaded_class(ax, point):
    """Read the image as a person would: which class's colour is this a pale shade of?"""
    left, right, bottom, top = ax.images[0].get_extent()
    pixels = ax.images[0].get_array()
    row, column = (point[1] - bottom) / (top - bottom), (point[0] - left) / (right - left)
    ink = 255.0 - pixels[int(row * len(pixels)), int(column * len(pixels)), :3]
    inks = 1 - np.array([to_rgb(color) for color in gn.plot.COLORS])
    return np.argmax(inks @ ink / np.linalg.norm(inks, axis=1))


def test_a_nodes_boundary_is_its_line_and_update_moves_it():
    panel = Boundary(linear([1, 2], -0.5), X, Y % 2)
    np.testing.assert_allclose(border(panel) @ [1, 2], 0.5, atol=1e-3)
    assert (shaded_class(panel.ax, (-1, -1)), shaded_class(panel.ax, (1, 1))) == (0, 1)
    before = panel.ax.get_children()
    panel.update(linear([-3, 1], 0))
    np.testing.assert_allclose(border(panel) @ [-3, 1], 0, atol=1e-3)
    assert panel.ax.get_children() == before


def test_each_class_has_its_rows_its_region_and_its_marker():
    angles = 2 * np.pi * np.arange(10) / 10
    centres = np.column_stack([np.cos(angles), np.sin(angles)])
    ax = gn.plot.decision_boundary(linear(20 * centres.T, 0, gn.Softmax), centres, range(10))
    assert [shaded_class(ax, centre) for centre in centres] == list(range(10))
    np.testing.assert_allclose(np.vstack(markers(ax)), centres)
    assert len({key.get_marker() for key in ax.get_legend().legend_handles}) == 10


def test_more_inputs_give_a_labelled_slice_through_the_medians():
    x = np.random.default_rng(0).exponential(size=(51, 5))
    panel = Boundary(linear([1, 1, 1, 1, -1], -2), x, columns=(4, 1))
    rest = np.median(x[:, [0, 2, 3]], axis=0).sum()
    np.testing.assert_allclose(border(panel) @ [-1, 1] + rest, 2, atol=1e-3)
    assert (panel.ax.get_xlabel(), panel.ax.get_ylabel()) == ("x₅", "x₂")
    assert "3 other columns at its median" in words(panel.ax)


def test_a_sample_is_announced_and_keeps_a_class_of_one_row():
    x, y = np.random.default_rng(0).normal(size=(50_000, 2)), np.arange(50_000) % 2
    y[31_234] = 2
    ax = gn.plot.decision_boundary(mlp(2, 3, output=gn.Softmax), x, y)
    assert sum(map(len, markers(ax))) == 2000
    np.testing.assert_array_equal(markers(ax)[2], x[[31_234]])
    assert "2,000 of 50,000 rows" in words(ax)


def test_the_fitted_curve_runs_over_the_span_and_update_moves_it():
    x, y = gn.datasets.curve(10, seed=0)
    panel = Fit(linear([2], 1, gn.Tanh), x, 5 * y, span=(-3, 2))
    along, up = panel.lines[0].get_data()
    assert (along[0], along[-1]) == (-3, 2)
    np.testing.assert_allclose(up, np.tanh(2 * along + 1))
    np.testing.assert_array_equal(panel.ax.lines[0].get_xydata(), np.hstack([x, 5 * y]))
    panel.update(linear([-1], 0, gn.Tanh))
    np.testing.assert_allclose(panel.lines[0].get_ydata(), np.tanh(-along))


def test_several_inputs_give_predictions_against_targets():
    ax = gn.plot.regression_fit(gn.Sequential(gn.Dense.from_weights([[1, 0], [2, -1]])), X, X**2)
    np.testing.assert_allclose(ax.lines[0].get_data(), [X[:, 0] ** 2, X @ [1, 2]])
    np.testing.assert_allclose(ax.lines[1].get_data(), [X[:, 1] ** 2, -X[:, 1]])


def test_two_hidden_units_are_the_axes():
    net = mlp(2, 2, 5, 3, output=gn.Softmax)
    ax = gn.plot.hidden_space(net, X, Y, layer=1)
    for index, drawn in enumerate(markers(ax)):
        np.testing.assert_allclose(drawn, np.tanh(X[np.equal(Y, index)] @ net[0].weights))


@pytest.mark.parametrize(("width", "classes"), [(1, 2), (2, 2), (6, 2), (6, 3)])
def test_in_the_last_hidden_layer_each_row_lies_in_its_predicted_region(width, classes):
    net = mlp(2, width, 1) if classes == 2 else mlp(2, width, 3, output=gn.Softmax)
    y = Y % classes
    panel = HiddenSpace(net, X, y)
    train(net, X, y, 30)
    panel.update(net)
    places = np.vstack(markers(panel.ax))
    predicted = net.classify(X)[np.argsort(y, kind="stable")]
    from_border = np.abs((places[:, None] - border(panel)) / np.ptp(places, axis=0)).max(axis=2)
    clear = from_border.min(axis=1) > 0.03
    assert clear.sum() > 40 and len(set(predicted[clear])) == classes
    assert [shaded_class(panel.ax, place) for place in places[clear]] == list(predicted[clear])


@pytest.mark.parametrize("width", [5, 100])
def test_other_layers_are_projected_on_their_principal_components(width):
    net = mlp(2, width, 4, 1)
    ax = gn.plot.hidden_space(net, X, layer=1)
    h = np.tanh(X @ net[0].weights)
    spreads = np.linalg.svd(h - h.mean(axis=0), compute_uv=False)[:2] / len(X) ** 0.5
    np.testing.assert_allclose(markers(ax)[0].std(axis=0), spreads)
    assert not ax.images and "projected" in words(ax)


def test_hidden_units_as_curves_maps_and_histograms():
    net = mlp(1, 3, 1)
    for ax, weight in zip(gn.plot.hidden_units(net, X[:, 0]).axes, net[0].weights[0], strict=True):
        along, up = ax.lines[0].get_data()
        np.testing.assert_allclose(up, np.tanh(weight * along))

    net = mlp(2, 2, 1)
    image = gn.plot.hidden_units(net, X).axes[1].images[0]
    left, right, bottom, top = image.get_extent()
    centre = left + (right - left) * 10.5 / 80, bottom + (top - bottom) * 60.5 / 80
    assert image.get_array()[60, 10] == pytest.approx(np.tanh(centre @ net[0].weights[:, 1]))

    net, x = mlp(4, 30, 1), np.hstack([X, X**2])
    figure = gn.plot.hidden_units(net, x, most=2)
    counts, edges, _ = figure.axes[1].patches[0].get_data()
    h = np.tanh(x @ net[0].weights)[:, 1]
    np.testing.assert_array_equal(counts, np.histogram(h, edges)[0])
    assert "first 2 of 30 units" in words(figure)


def test_the_confusion_matrix_has_true_classes_down_and_predictions_across():
    x, y = np.eye(3)[[0, 0, 1, 1, 1, 0]], [0, 0, 0, 1, 2, 2]
    ax = gn.plot.confusion_matrix(linear(np.eye(3), 0, gn.Softmax), x, y, class_names=list("abc"))
    cells = {text.get_position()[::-1]: int(text.get_text()) for text in ax.texts}
    assert [[cells[i, j] for j in range(3)] for i in range(3)] == [[2, 1, 0], [0, 1, 0], [1, 1, 0]]
    np.testing.assert_allclose(ax.images[0].get_array()[0], [2 / 3, 1 / 3, 0])
    assert ax.get_title() == "3 of 6 right (50.0%)"


def test_of_many_classes_the_most_confused_are_shown():
    y = [*range(49), 40]
    ax = gn.plot.confusion_matrix(linear(np.eye(50), 0, gn.Softmax), np.eye(50), y)
    assert [text.get_text() for text in ax.get_xticklabels()][-2:] == ["40", "49"]
    assert "20 most confused of 50" in words(ax)


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    cost, size = rng.normal(50_000, 9000, 80), rng.normal(4, 1, 80)
    size[3] = np.nan
    return gn.Table({"shop": ["b", "b", "b", "a"] * 20, "cost $5 & $6": cost, "_size": size})


def test_a_classifier_is_drawn_in_its_own_units_and_names(table):
    labels = np.where(table["cost $5 & $6"] > 50_000, "_$1 or $2", "<b>")
    model = gn.Classifier(hidden=3, missing="fill", epochs=30, seed=0).fit(table, labels)
    panel = Boundary(model, table, labels)
    cost, size = border(panel).T
    on_border = gn.Table({"shop": ["b"] * len(cost), "cost $5 & $6": cost, "_size": size})
    np.testing.assert_allclose(model.predict_proba(on_border), 0.5, atol=0.02)
    assert (panel.ax.get_xlabel(), panel.ax.get_ylabel()) == ("cost $5 & $6", "_size")
    assert legend(panel.ax) == ["<b>", "_$1 or $2"]
    assert "missing value: 1" in words(panel.ax)


def test_a_regressor_is_drawn_in_its_own_units(table):
    price = 3 * table["cost $5 & $6"]
    model = gn.Regressor(hidden=3, missing="fill", epochs=5, seed=0).fit(table, price)
    ax = gn.plot.regression_fit(model, table, price)
    np.testing.assert_allclose(ax.lines[0].get_data(), [price, model.predict(table)])

    cost, up = gn.plot.regression_fit(model, table, price, column=1).lines[1].get_data()
    size = np.full(400, np.nanmedian(table["_size"]))
    line = gn.Table({"shop": ["b"] * 400, "cost $5 & $6": cost, "_size": size})
    np.testing.assert_allclose(up, model.predict(line))
    colored = gn.plot.hidden_space(model, table, price).collections[0]
    np.testing.assert_allclose(colored.get_array(), price)
    with pytest.raises(TypeError, match="no classes"):
        gn.plot.decision_boundary(model, table, price)
    with pytest.raises(ValueError, match="'shop' holds no numbers"):
        gn.plot.regression_fit(model, table, price, column="shop")


def test_a_narrow_map_has_two_ticks_to_give_its_scale():
    figure = gn.plot.hidden_units(mlp(2, 4, 1), [[-1.4, 0], [1.4, 1]])
    figure.draw_without_rendering()
    low, high = figure.axes[0].get_xlim()
    assert sum(low <= tick <= high for tick in figure.axes[0].get_xticks()) >= 2
