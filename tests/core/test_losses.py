import math

import numpy as np
import pytest

import glassnet as gn


def ending_in(activation, outputs=3):
    return gn.Sequential(gn.Dense(2, outputs), *([activation] if activation else []), seed=0)


def test_a_flat_target_is_a_column():
    assert gn.Quadratic()([[1], [2], [3]], [1, 2, 3]) == 0


def test_the_loss_is_summed_over_outputs_and_averaged_over_rows():
    assert gn.Quadratic()([[1, 2], [0, 0]], [[0, 0], [3, 0]]) == (2.5 + 4.5) / 2


@pytest.mark.parametrize("targets", [[1, 2], [[1, 2]], [1, 2, 3], [[1], [2], [3]], 1])
def test_no_other_shapes_broadcast(targets):
    with pytest.raises(ValueError, match=r"targets has shape .* outputs have shape \(3, 2\)"):
        gn.Quadratic()(np.ones((3, 2)), targets)


def test_cross_entropy_on_several_bare_outputs_asks_which_form():
    loss, a, y = gn.CrossEntropy(), [[0.5, 0.25, 0.25]], [[1, 0, 0]]
    with pytest.raises(ValueError, match="form="):
        loss(a, y)
    assert loss(a, y, form="softmax") == pytest.approx(math.log(2))
    assert loss(a, y, form="sigmoid") == pytest.approx(-math.log(0.5 * 0.75 * 0.75))


@pytest.mark.parametrize("form", ["sigmoid", "softmax"])
def test_0_ln_0_is_0(form):
    assert gn.CrossEntropy()([[1, 0]], [[1, 0]], form=form) == 0


@pytest.mark.parametrize(("activation", "form"), [(gn.Sigmoid, "sigmoid"), (gn.Softmax, "softmax")])
def test_the_loss_from_z_equals_the_loss_from_a(activation, form):
    net, loss, x, y = ending_in(activation()), gn.CrossEntropy(), [[1, 2], [3, -4]], [2, 0]
    assert gn.evaluate(net, loss, x, y).loss == pytest.approx(loss(net(x), y, form=form))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_a_sure_and_wrong_output_has_an_exact_loss(dtype):
    sigmoid = gn.backprop(gn.Sequential(gn.Sigmoid(), dtype=dtype), gn.CrossEntropy(), [40], 0)
    assert (sigmoid.loss, sigmoid.layers[0].delta) == (40, 1)
    softmax = gn.backprop(gn.Sequential(gn.Softmax(), dtype=dtype), gn.CrossEntropy(), [0, 900], 0)
    assert (softmax.loss, softmax.layers[0].delta.tolist()) == (900, [[-1, 1]])


@pytest.mark.parametrize(
    ("activation", "outputs", "y"),
    [
        (gn.Sigmoid(), 1, [-1, 1]),
        (gn.Sigmoid(), 1, [1, 2]),
        (gn.Sigmoid(), 1, ["no", "yes"]),
        (gn.Softmax(), 3, [-1, 1]),
        (gn.Softmax(), 3, [1, 3]),
        (gn.Softmax(), 3, [0.5, 1]),
        (gn.Softmax(), 3, ["0", "1"]),
        (gn.Softmax(), 2, [[2, -1], [0, 1]]),
    ],
)
def test_wrong_labels_point_to_one_hot_and_classifier(activation, outputs, y):
    with pytest.raises(ValueError, match=r"one_hot.*Classifier"):
        gn.evaluate(ending_in(activation, outputs), gn.CrossEntropy(), [[0, 0], [1, 1]], y)


@pytest.mark.parametrize(
    ("activation", "y", "reach"),
    [(gn.Sigmoid(), 250, "[0, 1]"), (gn.Tanh(), -2, "[-1, 1]"), (gn.ReLU(), -1, "[0, inf]")],
)
def test_a_target_out_of_reach_is_refused_with_the_range(activation, y, reach):
    with pytest.raises(ValueError, match="range") as error:
        gn.evaluate(ending_in(activation, 1), gn.Quadratic(), [0, 0], y)
    assert reach in str(error.value)


def test_softmax_targets_must_sum_to_1():
    with pytest.raises(ValueError, match="Row 1 of y sums to 2"):
        gn.evaluate(ending_in(gn.Softmax()), gn.CrossEntropy(), np.eye(2), [[1, 0, 0], [1, 1, 0]])


@pytest.mark.parametrize("activation", [gn.ReLU(), gn.Tanh(), None])
def test_cross_entropy_needs_probabilities(activation):
    with pytest.raises(ValueError, match=r"Sigmoid\(\).*Softmax\(\).*Quadratic\(\)"):
        gn.Trainer(ending_in(activation), gn.CrossEntropy(), gn.Adam())


def test_class_indices_mean_the_same_as_their_one_hot_rows():
    net, x = ending_in(gn.Sigmoid()), [[1, 2], [3, 4]]
    forms = [2, 0], [[2], [0]], np.array([2, 0], np.uint8), [[0, 0, 1], [1, 0, 0]]
    assert len({gn.evaluate(net, gn.CrossEntropy(), x, y) for y in forms}) == 1
