import math

import numpy as np
import pytest

import glassnet as gn

Z = np.array([[-2.0, 0.0, 3.0]])


@pytest.mark.parametrize(
    ("activation", "values", "slope_at_0"),
    [
        (gn.Sigmoid(), [0.1192029220, 0.5, 0.9525741268], 0.25),
        (gn.Tanh(), [math.tanh(-2), 0, math.tanh(3)], 1),
        (gn.ReLU(), [0, 0, 3], 0),
        (gn.LeakyReLU(), [-0.2, 0, 3], 0.1),
        (gn.PReLU(), [-0.5, 0, 3], 0.25),
        (gn.ELU(0.5), [0.5 * (math.exp(-2) - 1), 0, 3], 0.5),
        (gn.Step(), [0, 0, 1], 0),
    ],
)
def test_values_and_the_left_derivative_at_0(activation, values, slope_at_0):
    a = activation.function(Z)
    assert a[0] == pytest.approx(values)
    assert activation.derivative(Z, a)[0, 1] == slope_at_0


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_huge_inputs_neither_overflow_nor_warn(dtype):
    softmax = gn.Sequential(gn.Softmax(), dtype=dtype)([[800, 801], [-800, -799]])
    assert softmax == pytest.approx(np.array([[0.268941, 0.731059]] * 2), abs=1e-6)
    assert gn.Sequential(gn.Sigmoid(), dtype=dtype)([-800, 800]).tolist() == [0, 1]
    assert gn.Sequential(gn.ELU(), dtype=dtype)([-800, 800]).tolist() == [-1, 800]


@pytest.mark.parametrize("shape", [(4,), (3, 4), (2, 3, 4)])
def test_softmax_on_its_own_works_along_the_last_axis_of_any_layout(shape):
    z = np.asfortranarray(np.random.default_rng(0).normal(size=shape))
    expected = np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)
    assert gn.Softmax().function(z) == pytest.approx(expected)


def test_training_through_step_is_refused():
    net = gn.Sequential(gn.Dense(2, 1), gn.Step())
    with pytest.raises(ValueError, match="derivative is 0 everywhere"):
        gn.Trainer(net, gn.Quadratic(), gn.Adam())
    with pytest.raises(ValueError, match="derivative is 0 everywhere"):
        gn.backprop(net, gn.Quadratic(), [1, 1], 1)
