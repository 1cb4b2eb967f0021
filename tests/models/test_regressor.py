"""Regressor: the user's own units, in and out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import glassnet as gn

X = np.random.default_rng(0).normal(size=(40, 2))
Y = X @ [[2, 0], [-1, 300]] + [5, 10_000]


def linear():
    return gn.Regressor(hidden=(), epochs=150, learning_rate=0.2, weight_decay=0, seed=0)


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1e12, 1), (0, 1e-200), (0, 1e200)])
def test_predictions_are_in_the_users_units(offset, unit):
    y = offset + unit * Y[:, 0]
    model = linear().fit(X, y)
    assert_allclose((model.predict(X) - offset) / unit, Y[:, 0], atol=0.01)
    assert model.score(X, y) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("y", [Y[:, 0], Y[:, :1], Y], ids=["flat", "column", "several"])
def test_predictions_have_the_shape_of_y(y):
    model = linear().fit(X, y)
    assert model.predict(X).shape == y.shape
    assert np.shape(model.predict(X[0])) == y[0].shape
    assert_allclose(model.predict(X), y, atol=0.01, rtol=1e-4)
    assert_allclose(model.encode_targets(y[0]), [((Y[0] - Y.mean(0)) / Y.std(0))[: y[0].size]])


def test_named_targets_are_matched_by_name():
    model = linear().fit(X, gn.Table({"small": Y[:, 0], "large": Y[:, 1]}))
    assert model.output_names == ["small", "large"]
    assert model.score(X, gn.Table({"large": Y[:, 1], "small": Y[:, 0]})) > 0.999


def test_the_score_is_scikit_learns_r_squared():
    metrics = pytest.importorskip("sklearn.metrics")
    model = gn.Regressor(epochs=2).fit(X, Y)
    assert model.score(X, Y) == pytest.approx(metrics.r2_score(Y, model.predict(X)))


def test_a_constant_target_is_predicted_exactly():
    model = gn.Regressor(epochs=1).fit(X, [0.1] * 40)
    assert model.predict(X).tolist() == [0.1] * 40
    assert (model.score(X, [0.1] * 40), model.score(X, [0.2] * 40)) == (1, 0)


def test_bad_targets():
    with pytest.raises(ValueError, match=r"'cheap' at row 0.*Classifier"):
        linear().fit([1, 2], ["cheap", "dear"])
    model = gn.Regressor(epochs=1).fit(X, Y[:, 0])
    with pytest.raises(ValueError, match=r"y has shape \(40, 2\)"):
        model.score(X, Y)
    with pytest.raises(ValueError, match="at least 2 rows"):
        model.score(X[0], 1)


def test_the_defaults_learn_a_curve():
    model = gn.Regressor(seed=0).fit(*gn.datasets.curve(200, seed=0))
    assert model.score(*gn.datasets.curve(noise=0)) > 0.95


def test_the_defaults_do_not_learn_noise():
    x, y = np.split(np.random.default_rng(0).normal(size=(1300, 11)), [10], axis=1)
    assert gn.Regressor(seed=0).fit(x[:300], y[:300]).score(x[300:], y[300:]) > -0.2
