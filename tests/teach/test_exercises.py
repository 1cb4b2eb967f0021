"""Exercises, solved by a simulated student who shares no code with the library."""

import itertools

import numpy as np
import pytest
from board_reading import check_arithmetic

import glassnet as gn

FUNCTIONS = {
    "ReLU": (lambda z: np.maximum(z, 0), lambda z, a: 1.0 * (z > 0)),
    "LeakyReLU": (lambda z: np.where(z > 0, z, 0.1 * z), lambda z, a: np.where(z > 0, 1, 0.1)),
    "Sigmoid": (lambda z: 1 / (1 + np.exp(-z)), lambda z, a: a * (1 - a)),
    "Tanh": (np.tanh, lambda z, a: 1 - a * a),
    "Softmax": (lambda z: np.exp(z) / np.exp(z).sum(), None),
}
KINDS = [
    {},
    {"activation": "sigmoid"},
    {"activation": "tanh", "output": "linear"},
    {"activation": "leaky_relu", "sizes": (3, 2, 3), "output": "softmax"},
    {"activation": "sigmoid", "sizes": (2, 2, 2, 2), "loss": gn.Quadratic()},
]


def by_hand(problem, decimals=14, slip=None):
    """Solve it, rounding every product and result. `slip` is (name, change to that answer)."""
    answers = {}

    def r(value):
        return np.round(value, decimals)

    def write(name, value):
        answers[name] = r(slip[1](value) if slip and slip[0] == name else value)
        return answers[name]

    dense = [layer for layer in problem.net if isinstance(layer, gn.Dense)]
    kinds = [type(layer).__name__ for layer in problem.net if layer not in dense]
    x, y, depth = problem.x[0], problem.y[0], len(dense)
    quadratic = isinstance(problem.loss, gn.Quadratic)

    def forward(parameters, prefix):
        z, a = [None], [x]
        for k, (w, b) in enumerate(parameters, start=1):
            z.append(write(f"{prefix}z{k}", r(a[-1][:, None] * w).sum(axis=0) + b))
            has_f = k <= len(kinds)
            a.append(write(f"{prefix}a{k}", FUNCTIONS[kinds[k - 1]][0](z[k])) if has_f else z[k])
        with np.errstate(all="ignore"):
            if quadratic:
                terms = 0.5 * (a[-1] - y) ** 2
            else:
                terms = -np.log(np.where(y == 1, a[-1], 1 if "Softmax" in kinds else 1 - a[-1]))
        write(f"{prefix}C", np.nan_to_num(r(terms).sum(), posinf=99))
        return z, a

    z, a = forward([(layer.weights, layer.biases) for layer in dense], "")
    error, new = a[-1] - y, {}
    for k in range(depth, 0, -1):
        if k < depth or (quadratic and len(kinds) == depth):
            error = error * r(FUNCTIONS[kinds[k - 1]][1](z[k], a[k]))
        delta = write(f"delta{k}", error)
        w, b, rate = dense[k - 1].weights, dense[k - 1].biases, problem.learning_rate
        new[k] = (
            write(f"new W{k}", w - r(rate * write(f"dC/dW{k}", np.outer(a[k - 1], delta)))),
            write(f"new b{k}", b - r(rate * write(f"dC/db{k}", delta))),
        )
        if k > 1:
            error = write(f"dC/da{k - 1}", r(w * delta).sum(axis=1))
    forward([new[k] for k in sorted(new)], "new ")
    return {name: answers[name] for name in problem.answers}


def test_thirty_seeds_give_thirty_problems_and_a_seed_repeats():
    sheets = [str(gn.exercise(seed)) for seed in range(30)]
    assert len({sheet.split("\n", 1)[1] for sheet in sheets}) == 30
    assert str(gn.exercise(7).sheet) == sheets[7]


@pytest.mark.parametrize("kind", KINDS)
def test_the_answers_and_the_key_are_right(kind):
    problem = gn.exercise(0, **kind)
    for name, value in by_hand(problem).items():
        assert problem.answers[name] == pytest.approx(value, abs=1e-12), name
    assert check_arithmetic(problem.key) > 20
    assert f"{problem.answers['new C']:.4f}"[:4] in str(problem.key)
    assert "Answers" not in str(problem.sheet)
    assert "Forward pass" not in str(problem.sheet)


def test_the_numbers_are_friendly():
    for seed in range(15):
        problem = gn.exercise(seed)
        numbers = [problem.x, *(p for layer in problem.net for p in layer.parameters.values())]
        assert not any(np.any(2 * array % 1) for array in numbers)
        z1 = problem.answers["z1"]
        assert z1.min() < 0 < z1.max()
        assert z1.all()
        assert all(value.any() for name, value in problem.answers.items() if name[0] == "d")
        assert problem.answers["new C"] < problem.answers["C"]


@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 25), marks=pytest.mark.slow)])
def test_rounding_that_is_carried_through_is_right(seeds):
    for seed, kind in itertools.product(seeds, KINDS):
        problem = gn.exercise(seed, **kind)
        for decimals in (2, 3, 4):
            answers = by_hand(problem, decimals)
            assert problem.mark(answers).ok, (seed, kind, decimals)
            assert problem.mark({k: v.round(decimals) for k, v in problem.answers.items()}).ok
        last = {"new C": by_hand(problem, 3)["new C"]}
        assert problem.mark(last).verdicts["new C"] == "right", (seed, kind)


@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 13), marks=pytest.mark.slow)])
def test_a_small_slip_in_any_step_is_the_one_that_is_named(seeds):
    for seed, kind in itertools.product(seeds, KINDS):
        problem = gn.exercise(seed, **kind)
        for name in problem.answers:
            marks = problem.mark(by_hand(problem, 3, slip=(name, lambda value: value + 0.021)))
            assert marks.first_wrong == name, (seed, kind)
            assert not marks.ok


def test_later_answers_that_follow_from_a_slip_are_told_apart():
    problem = gn.exercise(0)
    answers = by_hand(problem, 3, slip=("delta2", np.negative))
    answers["new b1"] = answers["new b1"] + 1
    marks = problem.mark(answers)
    assert marks.verdicts["C"] == "right"
    assert marks.verdicts["dC/dW2"] == "follows from an earlier mistake"
    assert marks.verdicts["new b1"] == "wrong"
    assert "The first step that went wrong is delta2" in str(marks)
    assert "has the wrong sign" in str(marks)


def test_a_forgotten_update_and_an_exact_step_get_no_room():
    for seed in range(10):
        problem = gn.exercise(seed)
        assert problem.mark({"new W1": problem.net[0].weights}).first_wrong == "new W1"
        assert problem.mark({"z1": problem.answers["z1"] + 0.01}).first_wrong == "z1"


@pytest.mark.parametrize("wild", [-5, 0, 1, 1e308])
def test_wild_answers_are_marked_and_not_choked_on(wild):
    problem = gn.exercise(0, output="softmax", sizes=(2, 2, 2))
    answers = {name: np.full(value.shape, wild) for name, value in problem.answers.items()}
    assert problem.mark(answers).first_wrong == "z1"


def test_unanswered_questions_are_not_wrong_but_the_sheet_is_not_done():
    problem = gn.exercise(0)
    marks = problem.mark({"z1": problem.answers["z1"].tolist(), "C": float(problem.answers["C"])})
    assert (marks.ok, marks.first_wrong) == (False, None)
    assert str(marks) == "2 of 18 right, 16 not answered."


def test_the_lecture_notation_renames_and_turns_the_answers():
    ours, theirs = gn.exercise(0), gn.exercise(0, notation="lecture")
    assert np.array_equal(theirs.answers["a1"], ours.answers["z1"])
    assert np.array_equal(theirs.answers["dL/dW1"], ours.answers["dC/dW1"].T)
    assert theirs.mark(theirs.answers).ok
    wrong = theirs.answers["dL/dW1"].copy()
    wrong[2, 0] = 77
    assert "your 77 at [3,1]" in str(theirs.mark({"dL/dW1": wrong}))


def test_training_the_network_does_not_change_the_marking():
    problem = gn.exercise(0)
    gn.Trainer(problem.net, problem.loss, gn.GradientDescent(1)).fit(problem.x, problem.y, 2)
    assert problem.mark(problem.answers).ok


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [(1, 1), (1, 1, 1, 1), (4, 4), (4, 4, 4, 4), (4, 1, 1, 4)])
def test_every_kind_of_problem_can_be_drawn(sizes):
    hidden, outputs = ["relu", "leaky_relu", "sigmoid", "tanh"], ["sigmoid", "linear", "softmax"]
    for activation, output, loss in itertools.product(
        hidden, outputs[: 2 + (sizes[-1] > 1)], [None, gn.Quadratic()]
    ):
        problem = gn.exercise(0, sizes=sizes, activation=activation, output=output, loss=loss)
        assert problem.mark(problem.answers).ok


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"sizes": (784, 10)}, ValueError, "at most 4"),
        ({"sizes": (2,)}, ValueError, "1 to 3 layers"),
        ({"sizes": 2}, TypeError, "sizes must be like"),
        ({"activation": "step"}, ValueError, "one of"),
        ({"output": "softmax"}, ValueError, "Softmax over one unit"),
        ({"output": "linear", "loss": gn.CrossEntropy()}, ValueError, "needs the probabilities"),
        ({"loss": gn.Loss()}, ValueError, "can only state"),
        ({"digits": 1}, ValueError, "at least 2"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        gn.exercise(0, **options)


@pytest.mark.parametrize(
    ("answers", "error", "message"),
    [
        ({"z9": 1}, ValueError, "no question 'z9'"),
        ({"z1": [1, 2]}, ValueError, "must be 3 numbers"),
        ({"dC/dW1": np.zeros((3, 2))}, ValueError, "must be 2 by 3"),
        ({"C": "half"}, ValueError, "as a number"),
        ([1, 2, 3], TypeError, "Mapping"),
    ],
)
def test_bad_answers(answers, error, message):
    with pytest.raises(error, match=message):
        gn.exercise(0).mark(answers)
