"""What is saved comes back the same, and what cannot be is refused before it is written."""

import functools
import math
import os
import stat

import numpy as np
import pytest
from saved_examples import PETS, Scale, X, Y, network

import glassnet as gn

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.npz"


@pytest.fixture
def again(path):
    def again(thing, classes=()):
        gn.save(thing, path)
        return gn.load(path, classes)

    return again


def same(a, b):
    np.testing.assert_array_equal(a, b, strict=True)


def assert_same_network(a, b):
    assert repr(a) == repr(b)
    for first, second in zip(a, b, strict=True):
        assert type(first) is type(second)
        for name, array in first.parameters.items():
            same(array, second.parameters[name])


class Absolute(gn.Loss):
    def function(self, a, y):
        return np.abs(a - y)

    def derivative(self, a, y):
        return np.sign(a - y)


class NoisyAdagrad(gn.Optimizer):
    def __init__(self, learning_rate):
        super().__init__(learning_rate)
        self._squares, self.rng = 0.0, np.random.default_rng(0)

    def step(self, gradient, rate):
        self._squares = self._squares + gradient**2
        return rate * self.rng.random() * gradient / (np.sqrt(self._squares) + 1e-6)


class Harmonic:
    def __call__(self, epoch):
        return 0.3 / (1 + epoch)


class Negated(gn.Dense):
    def forward(self, x):
        return -super().forward(x)


def test_network(again):
    net = network()
    state = np.random.get_state()
    loaded = again(net, Scale)
    np.testing.assert_equal(np.random.get_state(), state)
    assert_same_network(loaded, net)
    same(loaded[:-1](X), net[:-1](X))
    loaded[0].weights[0, 0] = 7  # It can be edited, as any network can.


def test_random_networks(again):
    hypothesis = pytest.importorskip("hypothesis")
    st = hypothesis.strategies
    activations = st.one_of(
        *map(st.builds, [gn.Sigmoid, gn.Tanh, gn.ReLU, gn.Step]),
        *(
            st.builds(kind, st.floats(0, 0.9))
            for kind in [gn.LeakyReLU, gn.PReLU, gn.ELU, gn.Dropout]
        ),
    )

    @hypothesis.settings(max_examples=30)
    @hypothesis.given(
        st.lists(st.tuples(st.integers(1, 5), activations), min_size=1, max_size=4),
        st.sampled_from(["float32", "float64"]),
        st.integers(0, 99),
    )
    def check(plan, dtype, seed):
        layers, inputs = [], 2
        for width, activation in plan:
            layers += [gn.Dense(inputs, width, bias=0.1), activation]
            inputs = width
        net = gn.Sequential(*layers, seed=seed, dtype=dtype)
        loaded = again(net)
        assert_same_network(loaded, net)
        same(loaded(X), net(X))

    check()


@pytest.mark.parametrize("stop", [0, 3])
@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize(
    "parts",
    [
        lambda: (gn.Quadratic(), gn.GradientDescent(0.1)),
        lambda: (gn.CrossEntropy(), gn.GradientDescent(gn.StepDecay(0.2, 0.5, 2), momentum=0.9)),
        lambda: (gn.CrossEntropy(), gn.Adam(gn.CosineDecay(0.1, 6), beta1=0.8)),
        lambda: (Absolute(), NoisyAdagrad(Harmonic())),
    ],
    ids=["plain", "momentum", "adam", "own"],
)
def test_a_loaded_trainer_goes_on_bit_for_bit(again, parts, dtype, stop):
    x = np.random.default_rng(0).normal(size=(40, 2))
    y = x[:, 0] > x[:, 1]

    def start():
        layers = [gn.Dense(2, 5), gn.PReLU(), gn.Dropout(0.3), Scale(5), gn.Dense(5, 1)]
        net = gn.Sequential(*layers, gn.Sigmoid(), seed=0, dtype=dtype)
        return gn.Trainer(net, *parts(), batch_size=7, weight_decay=0.01, seed=1)

    straight, paused = start(), start()
    straight.fit(x, y, 6, validation=0.25)
    if stop:
        paused.fit(x, y, stop, validation=0.25)
    resumed = again(paused, [Scale, Absolute, NoisyAdagrad, Harmonic])
    resumed.fit(x, y, 6 - stop, validation=0.25)
    assert_same_network(resumed.net, straight.net)
    assert resumed.history.epochs == straight.history.epochs
    same(resumed.starting_weights, straight.starting_weights)


def test_a_loaded_trainer_keeps_its_history_and_its_optimizer(again):
    trainer = gn.Trainer(gn.Sequential(gn.Dense(2, 1), seed=0), gn.Quadratic(), gn.Adam(0.5))
    trainer.fit(X, Y, 1)
    trainer.fit(X, Y, 9, validation=(X, -Y), patience=2)
    loaded = again(trainer)
    assert (loaded.history.epochs, loaded.history.restored) == (trainer.history.epochs, True)
    with pytest.raises(ValueError, match="another network"):
        gn.Trainer(trainer.net, gn.Quadratic(), loaded.optimizer)


@pytest.mark.parametrize(
    "labels",
    [
        [-1, 1, -1, 1, 1, -1],
        [3, 1, 2, 1, 3, 2],
        np.array([3, 1, 2, 1, 3, 2], np.uint8),
        [2.0, 5.0] * 3,
        [True, False] * 3,
        ["cost $5 & $6", "_id", "<b>é"] * 2,
        np.array(["1", "02"] * 3, object),
        np.array([1, "1", "a"] * 2, object),
    ],
    ids=str,
)
def test_a_classifier_keeps_its_labels_columns_and_scaling(again, labels):
    model = gn.Classifier(range(3, 5), "fill", seed=0, epochs=3).fit(gn.Table(PETS), labels)
    loaded = again(model)
    rows = gn.Table({"home <b>": ["é", None], "extra": [1, 2], "mass": [None, 7]})
    same(loaded.classes, model.classes)
    same(loaded.predict(rows), model.predict(rows))
    same(loaded.predict_proba(rows), model.predict_proba(rows))
    assert str(loaded).splitlines()[1:] == str(model).splitlines()[1:]
    assert_same_network(loaded.fit(gn.Table(PETS), labels).network, model.network)


@pytest.mark.parametrize("y", [Y * 1e6 + 0.1, Y[:, None], X / 3], ids=["flat", "column", "two"])
def test_a_regressor_keeps_its_units_and_shape(again, y):
    x = np.column_stack([X, np.full(4, 0.1)])
    model = gn.Regressor(hidden=(3,), seed=0, epochs=3).fit(x, y)
    loaded = again(model)
    same(loaded.predict(x), model.predict(x))
    assert str(loaded) == str(model)


@pytest.mark.parametrize("name", ["Classifier", "Regressor"])
@pytest.mark.slow  # Importing scikit-learn takes a second.
def test_a_scikit_learn_estimator(again, name):
    pytest.importorskip("sklearn")
    from glassnet.interop import sklearn

    kind = getattr(sklearn, name)
    for state in (np.random.RandomState(0), 3):
        model = kind(epochs=2, random_state=state).fit(X, Y)
        assert type(again(model)) is getattr(gn, name)
        same(again(model).predict(X), model.predict(X))
    estimator = again(model, kind)
    assert (type(estimator), estimator.get_params()) == (kind, model.get_params())
    same(estimator.predict(X), model.predict(X))


def test_own_classes_keep_their_attributes(again):
    layer = Negated(2, 2, init=lambda m, k, rng: np.eye(m))
    plain = {1: (None, True, "é", -math.inf, 2**70), (2, 3): [{"array": "x"}], "n": np.float32(0.1)}
    layer.notes, layer.mask = plain, np.asfortranarray(np.tri(3, 2, dtype=bool))
    layer.inner = gn.Sequential(gn.Dense(2, 2), seed=0, dtype="float32")
    loaded = again(gn.Sequential(layer), {"Negated": Negated})
    same(loaded(X), -X)
    assert repr(loaded[0].notes) == repr(plain)
    same(loaded[0].mask, layer.mask)
    assert_same_network(loaded[0].inner, layer.inner)


def holding(value):
    layer = Scale(2)
    layer.extra = value
    return gn.Sequential(layer)


def scheduled(schedule):
    return gn.Trainer(gn.Sequential(gn.Dense(2, 1)), gn.Quadratic(), gn.Adam(schedule))


def unsaveable():
    class Loud(gn.Sequential):
        def __call__(self, x):
            return 2 * super().__call__(x)

    class Slotted(gn.Tanh):
        __slots__ = ("size",)

    patched, spoiled, loop, dense = network(), network(), [], gn.Dense(2, 2)
    patched[4].function = np.sin
    spoiled[0].weights[1, 0] = np.nan
    loop.append(loop)
    twin = type("Scale", (gn.Tanh,), {})
    return [
        (scheduled(lambda epoch: 0.1), r"optimizer\.learning_rate is a function.*gn\.StepDecay"),
        (scheduled(functools.partial(pow, 0.5)), "learning_rate is a function"),
        *[(holding(f), r"net\[0\]\.extra is a function") for f in (np.tanh, np.sum, abs, int)],
        (holding([{1, 2}]), r"net\[0\]\.extra\[0\] is an object of type set"),
        (holding(np.array([1j])), "cannot hold"),
        (holding(loop), "refers back to itself"),
        (gn.Sequential(dense, holding(dense)[0]), r"same layer as net\[0\]"),
        (gn.Sequential(Scale(2), twin()), "second class called Scale"),
        (gn.Sequential(Slotted()), "__slots__"),
        (Loud(gn.Tanh()), "own __call__"),
        (patched, r"net\[4\] has its own function"),
        (spoiled, "weights holds nan at row 1, column 0"),
        (gn.Classifier(), "not fitted"),
        (gn.Dense(2, 1), "save takes a Sequential"),
        ("net.npz", "and then the path"),
    ]


def test_what_cannot_be_saved_is_refused_before_anything_is_written(path):
    path.write_text("earlier")
    for thing, message in unsaveable():
        with pytest.raises((TypeError, ValueError), match=message):
            gn.save(thing, path)
    assert (path.read_text(), list(path.parent.iterdir())) == ("earlier", [path])


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_save_that_fails_half_way_leaves_the_earlier_file(path, monkeypatch, failure):
    gn.save(network(), path)
    earlier = path.read_bytes()

    def half(file, **arrays):
        file.write(earlier[:100])
        raise failure

    monkeypatch.setattr(np, "savez", half)
    with pytest.raises(type(failure)):
        gn.save(network()[:2], path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (earlier, [path])


@pytest.mark.parametrize("name", ["net", "net.v2", "réseau 1.NPZ"])
def test_the_path_is_taken_exactly(tmp_path, name):
    gn.save(network()[:1], str(tmp_path / name))
    assert os.listdir(tmp_path) == [name]
    assert len(gn.load(str(tmp_path / name))) == 1


def test_paths_that_cannot_be_written(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"Make this folder first.*runs"):
        gn.save(network(), tmp_path / "runs" / "net.npz")
    with pytest.raises(ValueError, match="is a folder"):
        gn.save(network(), tmp_path)
    with pytest.raises(TypeError, match="path must name a file"):
        gn.save(network(), None)
    assert not os.listdir(tmp_path)


def test_a_read_only_file_is_not_replaced(path, monkeypatch):
    path.write_text("earlier")
    monkeypatch.setattr(os, "access", lambda *_: False)  # chmod would not stop root.
    with pytest.raises(PermissionError, match="read-only"):
        gn.save(network(), path)
    assert path.read_text() == "earlier"


@posix
def test_a_link_is_followed_and_permissions_stay(path):
    path.touch(0o600)
    link = path.with_name("latest")
    link.symlink_to(path.name)
    gn.save(network()[:1], link)
    assert link.is_symlink()
    assert (len(gn.load(path)), stat.S_IMODE(path.stat().st_mode)) == (1, 0o600)
