"""The numbers in the two texts, and a few more. PyTorch gave the further digits, in float64."""

import numpy as np
import pytest
from networks import XOR_X, XOR_Y, pencil_problem, two_three_one

import glassnet as gn


def close(expected):
    return pytest.approx(np.array(expected), abs=1e-9)


def one_step(net, loss, x, y):
    gn.Trainer(net, loss, gn.GradientDescent(0.1)).fit(x, y, epochs=1)


def test_one_node_gives_0_997():
    node = gn.Sequential(gn.Dense.from_weights([5, -3, 4, 0.75], biases=2), gn.Sigmoid())
    x = [0.8, 0.5, 0.2, 0.5]
    assert node(x).round(3) == [0.997]
    assert node[:1](x) == close([5.675])
    assert node(x) == close([0.9965810603])


def test_the_2_3_1_network_gives_0_637():
    net, x = two_three_one(), [3, -2]
    assert net(x).round(3) == [0.637]
    assert net[:1](x) == close([5, 1, -5])
    assert net[:2](x) == close([0.9933071491, 0.7310585786, 0.0066928509])
    assert net[:3](x) == close([0.5635820838])
    assert net(x) == close([0.6372809595])


def test_rounding_the_hidden_layer_gives_0_638_instead():
    assert two_three_one()[2:]([0.993, 0.731, 0.007]).round(3) == [0.638]


def test_its_backward_pass_with_cross_entropy():
    net = two_three_one()
    result = gn.backprop(net, gn.CrossEntropy(), [3, -2], 1)
    assert result.loss == close(0.4505446539)
    assert result.layers[2].delta == close([[-0.3627190405]])
    assert result.layers[0].delta == close([[-0.0012056884, 0, -0.0241137674]])
    gradient = result.layers[2].gradients["weights"]
    assert gradient == close([[-0.3602914160], [-0.2651688662], [-0.0024276245]])
    one_step(net, gn.CrossEntropy(), [3, -2], 1)
    assert net([3, -2]) == close([0.6586574784])


def test_its_backward_pass_with_the_quadratic_loss():
    net = two_three_one()
    result = gn.backprop(net, gn.Quadratic(), [3, -2], 1)
    assert result.loss == close(0.0657825512)
    assert result.layers[2].delta == close([[-0.0838439346]])
    assert result.layers[0].delta == close([[-0.0002786996, 0, -0.0055739923]])
    one_step(net, gn.Quadratic(), [3, -2], 1)
    assert net([3, -2]) == close([0.6422728141])


@pytest.mark.parametrize(
    ("a", "cross_entropy", "quadratic"),
    [(0.99, 0.0100503359, 0.00005), (0.5, 0.6931471806, 0.125), (0.01, 4.6051701860, 0.49005)],
)
def test_the_table_of_losses(a, cross_entropy, quadratic):
    assert gn.CrossEntropy()(a, 1) == close(cross_entropy)
    assert gn.Quadratic()(a, 1) == close(quadratic)


def test_xor_set_by_hand_with_step_units():
    net = gn.Sequential(
        gn.Dense.from_weights([[1, 1], [1, 1]], [-0.5, -1.5]),
        gn.Step(),
        gn.Dense.from_weights([[1], [-1]], -0.5),
        gn.Step(),
    )
    assert net(XOR_X).ravel().tolist() == XOR_Y


def test_xor_set_by_hand_with_relu():
    net = gn.Sequential(
        gn.Dense.from_weights([[1, 1], [1, 1]], [0, -1]),
        gn.ReLU(),
        gn.Dense.from_weights([[1], [-2]]),
    )
    assert net(XOR_X).ravel().tolist() == XOR_Y


def test_the_pencil_problem():
    net, loss = pencil_problem(), gn.CrossEntropy()
    result = gn.backprop(net, loss, [1, 2], 1)
    assert net([1, 2]) == close([0.5])
    assert result.layers[2].delta == close([[-0.5]])
    assert result.layers[0].delta == close([[-0.5, 0, 1]])
    one_step(net, loss, [1, 2], 1)
    assert gn.evaluate(net, loss, [1, 2], 1).loss == close(0.2174679664)


def test_two_rows_average_their_gradients():
    net, loss, x, y = pencil_problem()[:-1], gn.Quadratic(), [[1, 2], [2, -2]], [1, 0]
    result = gn.backprop(net, loss, x, y)
    assert result.loss == close(7.8125)
    assert result.layers[2].delta == close([[-1], [-5.5]])
    assert result.layers[0].delta == close([[-1, 0, 2], [-5.5, 0, 11]])
    assert result.layers[0].gradients["weights"] == close([[-6, 0, 12], [4.5, 0, -9]])
    assert result.layers[2].gradients["weights"] == close([[-1.875], [0], [-8.5]])
    one_step(net, loss, x, y)
    assert gn.evaluate(net, loss, x, y).loss == close(3.6071842285)
