"""The small networks whose numbers have been worked out by hand or with PyTorch."""

import glassnet as gn

XOR_X = [[0, 0], [0, 1], [1, 0], [1, 1]]
XOR_Y = [0, 1, 1, 0]


def two_three_one():
    return gn.Sequential(
        gn.Dense.from_weights([[1, 1, -1], [-1, 1, 1]]),
        gn.Sigmoid(),
        gn.Dense.from_weights([[0.5], [0], [10]]),
        gn.Sigmoid(),
    )


def pencil_problem():
    return gn.Sequential(
        gn.Dense.from_weights([[0.5, -1, 0.5], [0.25, 0.25, -0.5]], [0, 0, 1]),
        gn.ReLU(),
        gn.Dense.from_weights([[1], [2], [-2]]),
        gn.Sigmoid(),
    )


def xor_net(seed=0, dtype="float64"):
    layers = gn.Dense(2, 8), gn.Tanh(), gn.Dense(8, 1), gn.Sigmoid()
    return gn.Sequential(*layers, seed=seed, dtype=dtype)


def line(weight=1.0, bias=0.0, dtype="float64"):
    return gn.Sequential(gn.Dense.from_weights([[weight]], bias), dtype=dtype)


def parameters(net):
    """Every parameter as a plain list, so that == compares bit for bit."""
    return [array.tolist() for layer in net for array in layer.parameters.values()]
