import numpy as np
import pytest
from networks import XOR_X, XOR_Y, line, xor_net

import glassnet as gn


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize(("momentum", "decay"), [(0, 0), (0.9, 0), (0.5, 0.1)])
@pytest.mark.parametrize("outputs", [0, 1, 3], ids=["regression", "binary", "softmax"])
def test_ten_steps_equal_scikit_learn_s(outputs, momentum, decay):
    mlps = pytest.importorskip("sklearn.neural_network")
    x, y = gn.datasets.spirals(30, seed=0, classes=max(outputs, 2))
    kind = mlps.MLPClassifier if outputs else mlps.MLPRegressor
    mlp = kind(hidden_layer_sizes=(5,), activation="tanh", solver="sgd", alpha=decay * len(x))
    mlp.set_params(batch_size=len(x), nesterovs_momentum=False, momentum=momentum, max_iter=1)
    mlp.set_params(learning_rate_init=0.1, warm_start=True).fit(x, y)  # This draws the weights.

    first, second = map(gn.Dense.from_weights, mlp.coefs_, mlp.intercepts_)
    ending = {0: [], 1: [gn.Sigmoid()], 3: [gn.Softmax()]}[outputs]
    net = gn.Sequential(first, gn.Tanh(), second, *ending)
    loss = gn.CrossEntropy() if outputs else gn.Quadratic()
    gn.Trainer(net, loss, gn.GradientDescent(0.1, momentum), None, decay).fit(x, y, epochs=10)
    mlp.set_params(max_iter=10).fit(x, y)

    for layer, weights, biases in zip((first, second), mlp.coefs_, mlp.intercepts_, strict=True):
        assert layer.weights == pytest.approx(weights, abs=1e-10)
        assert layer.biases == pytest.approx(biases, abs=1e-10)


@pytest.mark.parametrize(("b1", "b2", "epsilon"), [(0.9, 0.999, 1e-8), (0.5, 0.8, 0.1), (0, 0, 1)])
def test_adam_follows_the_formulas_in_its_paper(b1, b2, epsilon):
    adam, rng = gn.Adam(0.01, b1, b2, epsilon), np.random.default_rng(0)
    weights, expected, m, v = np.ones(6), np.ones(6), 0, 0
    for t in range(1, 251):
        g = rng.normal(size=6) * [1e-9, 1e-4, 1, 1, 1e4, 0]
        m = b1 * m + (1 - b1) * g
        v = b2 * v + (1 - b2) * g**2
        expected -= 0.01 * (m / (1 - b1**t)) / (np.sqrt(v / (1 - b2**t)) + epsilon)
        adam.update(weights, g, 0.01)
        assert weights == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("optimizer", [gn.GradientDescent(1e-3, momentum=0.9), gn.Adam()])
def test_a_dead_unit_s_state_does_not_linger_in_subnormals(optimizer):
    trainer = gn.Trainer(line(dtype="float32"), gn.Quadratic(), optimizer, batch_size=1)
    trainer.fit([1], [0], epochs=1)
    trainer.fit(np.zeros(1000), np.zeros(1000), epochs=1)  # The weight's gradient is now 0.
    for state in optimizer.state.values():
        assert state[0] == 0 or abs(state[0]) >= np.finfo(np.float32).tiny
    assert optimizer.state


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [
        (gn.StepDecay(1, 0.5, every=2), [1, 1, 0.5, 0.5, 0.25]),
        (gn.ExponentialDecay(1, 0.5), [1, 0.5, 0.25, 0.125, 0.0625]),
        (gn.CosineDecay(1, epochs=3), [1, 0.75, 0.25, 0, 0]),
        (lambda epoch: 1 / (1 + epoch), [1, 1 / 2, 1 / 3, 1 / 4, 1 / 5]),
    ],
)
def test_a_schedule_counts_epochs_from_0_across_calls(schedule, rates):
    net = line(weight=0, bias=1)
    trainer = gn.Trainer(net, gn.Quadratic(), gn.GradientDescent(lambda e: schedule(e) / 2))
    trainer.fit([0], [0], epochs=2)
    trainer.fit([0], [0], epochs=3)
    assert trainer.history.learning_rate == pytest.approx(np.divide(rates, 2))
    assert net[0].biases == pytest.approx([np.prod(1 - np.divide(rates, 2))])


@pytest.mark.parametrize("kind", [gn.GradientDescent, gn.Adam])
@pytest.mark.parametrize(
    ("rate", "error"), [(-0.1, ValueError), (np.nan, ValueError), ("0.1", TypeError)]
)
def test_bad_rates_are_refused_given_or_scheduled(kind, rate, error):
    with pytest.raises(error, match="learning_rate"):
        kind(rate)
    with pytest.raises(error, match="rate for epoch 0"):
        gn.Trainer(line(), gn.Quadratic(), kind(lambda epoch: rate)).fit([1], [1], 1)


def test_one_optimizer_s_state_cannot_serve_two_networks():
    adam = gn.Adam()
    first, second = (gn.Trainer(xor_net(), gn.CrossEntropy(), adam) for _ in range(2))
    first.fit(XOR_X, XOR_Y, 1)
    with pytest.raises(ValueError, match="another network"):
        second.fit(XOR_X, XOR_Y, 1)
