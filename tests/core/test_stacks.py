import numpy as np
import pytest

import glassnet as gn


def test_it_is_the_network_written_out():
    short = gn.mlp((2, 5, 4, 3), gn.ELU(0.5), gn.Softmax(), init="he", bias=0.1, seed=7)
    dense = [gn.Dense(m, k, init="he", bias=0.1) for m, k in [(2, 5), (5, 4), (4, 3)]]
    long = gn.Sequential(
        dense[0], gn.ELU(0.5), dense[1], gn.ELU(0.5), dense[2], gn.Softmax(), seed=7
    )
    x, _ = gn.datasets.spirals(seed=0)
    assert repr(short) == repr(long)
    assert np.array_equal(short(x), long(x))


@pytest.mark.parametrize(
    ("sizes", "hidden", "output", "layers"),
    [
        ([1, 3, 1], gn.ReLU(), None, [gn.Dense, gn.ReLU, gn.Dense]),
        (np.array([2, 3, 1]), None, gn.Sigmoid(), [gn.Dense, gn.Dense, gn.Sigmoid]),
        ([2, 1], gn.Tanh(), gn.Sigmoid(), [gn.Dense, gn.Sigmoid]),
    ],
)
def test_activations_go_only_where_they_are_asked_for(sizes, hidden, output, layers):
    assert [type(layer) for layer in gn.mlp(sizes, hidden, output)] == layers


def test_each_layer_learns_its_own_slope_and_the_given_one_is_untouched():
    given = gn.PReLU()
    net = gn.mlp([2, 4, 4, 1], given, gn.Sigmoid(), seed=0, dtype="float32")
    gn.Trainer(net, gn.CrossEntropy(), gn.Adam(0.1), seed=0).fit(*gn.datasets.moons(seed=0), 2)
    assert len({float(net[1].slope), float(net[3].slope), 0.25}) == 3
    assert given.slope == 0.25
    assert net([0, 0]).dtype == np.float32


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ((2, 8, 1), TypeError, r"list such as \[2, 8, 1\]"),
        (("281", gn.Tanh()), TypeError, "list such as"),
        (([2], gn.Tanh()), ValueError, "inputs and the outputs"),
        (([2, 0, 1], gn.Tanh()), ValueError, "Each size"),
        (([2, 8, 1], gn.Tanh), TypeError, "Add the parentheses"),
        (([2, 8, 1], gn.Tanh(), "sigmoid"), TypeError, "output must be of type Activation"),
    ],
)
def test_refusals(arguments, error, words):
    with pytest.raises(error, match=words):
        gn.mlp(*arguments)
