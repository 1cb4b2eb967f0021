"""Run each lesson, and assert what its answer says: as shipped, and on other seeds.

A lesson's settings are lines such as `SEED = 0`. `lesson` rewrites them as a student would, so
the changes that each lesson suggests are tested too.
"""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from pytest import approx

ROOT = Path(__file__).parents[1]
LESSONS = sorted((ROOT / "examples" / "lessons").glob("*.py"))

slow = pytest.mark.slow
seeds = pytest.mark.parametrize("seed", [0, 100, 200])


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.fixture
def lesson(monkeypatch, capsys):
    """Run a lesson with some settings replaced, and return its variables and what it printed."""
    monkeypatch.setattr(plt, "show", lambda: None)

    def run(number, **settings):
        path = LESSONS[number - 1]
        source = read(path)
        for name, value in settings.items():
            source, found = re.subn(rf"^{name} = .*", f"{name} = {value}", source, flags=re.M)
            assert found == 1
        variables = {"__name__": "__main__"}
        exec(compile(source, path, "exec"), variables)
        printed = capsys.readouterr().out
        assert printed.isascii()
        assert len(plt.get_fignums()) == 1
        if settings.get("SEED", 0) == 0:
            variables["figure"].canvas.draw()  # A missing letter or a failed layout would warn.
        plt.close()
        return SimpleNamespace(**variables, printed=printed)

    return run


def test_the_course_lists_each_lesson_with_its_question():
    course = read(ROOT / "docs" / "course.md")
    for number, path in enumerate(LESSONS, start=1):
        title = ast.get_docstring(ast.parse(read(path))).splitlines()[0]
        question = title.removeprefix(f"{number}. ")
        assert f"| {number} | [{question}](../examples/lessons/{path.name}) |" in course


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_stands_alone_on_the_public_names(path):
    source = read(path)
    imported = set(re.findall(r"^(?:import|from) (\S+)", source, flags=re.M))
    assert imported <= {"glassnet", "numpy", "matplotlib.pyplot", *sys.stdlib_module_names}
    assert not re.search(r"\._[a-z]", source)


@slow
def test_a_lesson_runs_as_a_script_with_no_display(tmp_path):
    hidden = {"DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND"}
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    if sys.platform != "linux":
        pytest.skip("only Linux can be without a display")
    command = [sys.executable, "-W", "error", LESSONS[0]]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "0.637 by glassnet" in done.stdout


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=slow) for seed in (100, 200))])
def test_a_node_is_logistic_regression(lesson, seed):
    found = lesson(1, SEED=seed)
    assert list(found.outputs.values()) == approx([0.9965810603] * 3)
    assert found.printed.count("0.637 by") == 2
    assert found.gap < 1e-6


@slow
def test_the_logistic_regression_is_scikit_learns(lesson):
    linear_model = pytest.importorskip("sklearn.linear_model")
    found = lesson(1)
    theirs = linear_model.LogisticRegression(C=1e12, tol=1e-10).fit(found.x, found.y)
    assert found.fitted == approx(np.append(theirs.intercept_, theirs.coef_), abs=1e-5)


@slow
def test_the_fits_part_when_the_classes_do(lesson):
    assert lesson(1, NOISE=0.2).gap > 1


@slow
@seeds
def test_xor_needs_a_hidden_layer(lesson, seed):
    found = lesson(2, SEED=seed)
    assert found.learned == {"AND": 10, "OR": 10, "XOR": 0}
    assert found.by_hand.classify(found.x).tolist() == [0, 1, 1, 0]
    assert "refused" in found.printed
    assert found.solved == 10


@slow
def test_two_hidden_units_are_unreliable(lesson):
    assert 0 < lesson(2, WIDTH=2, STARTS=20).solved < 20


@slow
@seeds
def test_linear_layers_collapse(lesson, seed):
    found = lesson(3, SEED=seed)
    assert found.gap < 1e-12
    assert found.accuracy["No activation"].max() < found.best_line < 0.7
    assert found.accuracy["Tanh"].min() > 0.95


@slow
@seeds
def test_hidden_layers_learn_features(lesson, seed):
    found = lesson(4, SEED=seed)
    assert found.separated >= 3
    inputs, first, _, last = np.median(found.after, axis=0)
    assert inputs + 0.1 < first < last
    assert np.median(found.before[:, 3]) < 0.8 < 0.95 < last
    hand, random, learned = np.median([found.by_hand, found.at_random, found.learned], axis=1)
    assert random[0] > 0.99
    assert random[1] + 0.05 < learned[1] < hand[1]


@slow
def test_two_units_cannot_part_rings_and_random_features_suit_clean_ones(lesson):
    found = lesson(4, WIDTH=2, USELESS_COLUMNS=0)
    assert found.separated == 0
    assert np.median(found.at_random, axis=0)[1] > 0.98


@slow
@seeds
def test_width_fits_a_wave_within_the_data(lesson, seed):
    errors = {name: np.median(e, axis=0) for name, e in lesson(5, SEED=seed).errors.items()}
    assert errors["1 tanh"][0] > 0.5
    assert errors["16 tanh"][0] < min(0.05, errors["3 tanh"][0])
    assert errors["16 tanh"][1] > 0.5
    assert errors["16 square"][0] > 0.6


@slow
def test_plain_descent_misses_the_wave(lesson):
    found = lesson(5, OPTIMIZER="gn.GradientDescent", WIDTHS=[16])
    assert found.errors["16 tanh"][:, 0].min() > 0.3


@slow
@seeds
def test_depth_saves_units_and_is_harder_to_train(lesson, seed):
    found = lesson(6, SEED=seed)
    assert found.pieces == 2**6
    assert found.printed.count("169 parameters") == 2
    assert np.median(found.errors["deep"]) < 0.6 * np.median(found.errors["wide"])
    assert found.learned["2 layers"] == 4
    assert found.learned["12 layers"] == 0


@slow
def test_relu_misses_the_saw_and_he_weights_wake_a_deep_network(lesson):
    found = lesson(6, ACTIVATION="gn.ReLU()", INIT='"he"', DEPTHS=[12], STARTS=6)
    assert np.median(found.errors["deep"]) > 0.1
    assert found.learned["12 layers"] >= 3


def test_cross_entropy_escapes_saturation(lesson):
    found = lesson(7)
    for a in (0.99, 0.5, 0.01):
        assert found.deltas["cross-entropy", a] == approx(a - 1)
        assert found.deltas["quadratic", a] == approx((a - 1) * a * (1 - a))
    assert found.needed == {"quadratic": 497, "cross-entropy": 17}
    assert all(words in found.printed for words in ["delta = nan", "C = nan", "refuses"])
    assert found.sure_loss == approx(40)


@slow
@pytest.mark.parametrize(("start", "words"), [(4, "loss: over 1000"), (-3, "loss: 0")])
def test_the_race_is_reported_truly_from_other_starts(lesson, start, words):
    assert f"quadratic {words}" in lesson(7, START=start).printed


@slow
@seeds
def test_backprop_is_exact(lesson, seed):
    found = lesson(8, SEED=seed)
    assert found.hand_gap < 1e-14
    assert found.gaps.max() < 1e-8
    assert found.sizes == [w * w + 5 * w + 1 for w in found.WIDTHS]
    assert found.fall == approx(found.promised, rel=0.05)


@slow
def test_nudging_disagrees_only_on_a_kink(lesson):
    relu = {"ACTIVATION": "gn.ReLU()", "WIDTHS": [4]}
    assert lesson(8, **relu).gaps.max() > 1e-4
    assert lesson(8, **relu, BIAS=0.1).gaps.max() < 1e-8


@slow
@seeds
def test_rate_batch_and_schedule(lesson, seed):
    found = lesson(9, SEED=seed)
    loss = {rate: np.median(losses) for rate, losses in found.rate_loss.items()}
    assert loss[1] < loss[0.1] < loss[0.001] < loss[100]
    assert found.rate_rises[0.1] == 0
    assert found.rate_rises[100] > 0.25
    by_batch = np.median([found.batch_loss[size] for size in (8, 32, 200)], axis=1)
    assert np.median(found.equal_steps) < by_batch[0] < by_batch[1] < by_batch[2]
    assert np.median(found.falling_loss) < np.median(found.constant_loss)


@slow
@seeds
def test_sigmoids_starve_and_relus_can_die(lesson, seed):
    found = lesson(10, SEED=seed)
    assert found.ratios["sigmoid"] < 1e-5
    assert min(found.ratios["tanh"], found.ratios["ReLU"]) > 0.05
    assert [len(epochs) for epochs in found.finished.values()] == [0, 5, 5]
    assert np.median(found.finished["tanh"]) < 2 * np.median(found.finished["ReLU"])
    assert found.revived.pop("ReLU") == 0
    assert min(found.revived.values()) >= 4


@slow
@seeds
def test_starting_weights(lesson, seed):
    found = lesson(11, SEED=seed)
    loss, accuracy, units = np.median(list(found.results.values()), axis=1).T
    assert units.tolist() == [1, 1, 16, 16, 16]
    assert accuracy[0] == 0.5
    assert max(loss[3:]) < 0.5 * min(loss[:3])
    assert accuracy[3] == approx(accuracy[4], abs=0.02)
    assert found.node_accuracy > 0.8
    assert list(found.by_width.values()) == approx([3**-0.5] * 3, rel=0.1)
    tanh, relu, he = [sizes[-1] for sizes in found.by_depth.values()]
    assert max(tanh, relu) < 0.01 < 0.3 < he < 3
    assert found.dead[0.1] < 0.5 * found.dead[0]
    assert max(found.near) < 0.5 * min(found.fresh)


@slow
@seeds
def test_the_loss_is_not_convex(lesson, seed):
    found = lesson(12, SEED=seed)
    assert found.spread < 1e-3
    assert found.stuck[8] == 0 < found.stuck[2]
    assert found.line[0] == approx(found.line[-1])
    assert max(found.line) > 5 * found.line[0]
    assert found.halfway > found.end


@slow
def test_narrow_relu_networks_mostly_get_stuck(lesson):
    assert lesson(12, ACTIVATION="gn.ReLU()", WIDTHS=[2]).stuck[2] > 10


@slow
@seeds
def test_overfitting_and_its_cures(lesson, seed):
    found = lesson(13, SEED=seed)
    seen, loss, unseen = np.median(list(found.scores.values()), axis=1).T
    plain, stopping, decay, dropout, large = loss
    assert seen[0] > unseen[0] + 0.1
    assert max(stopping, decay) < dropout < plain < large
    assert found.helped["early stopping"] == found.helped["weight decay"] == 4
    assert np.ptp(unseen[:4]) < 0.06
    assert found.best.number < found.EPOCHS / 2


@slow
def test_too_much_decay_underfits(lesson):
    assert lesson(13, DECAY=0.2, TRIALS=1).scores["weight decay"][0, 0] < 0.7


@slow
@seeds
def test_several_classes(lesson, seed):
    found = lesson(14, SEED=seed)
    assert np.array_equal(found.y[:3], np.eye(3))
    assert min(found.accuracy.values()) > 0.85
    softmax, sigmoids, quadratic = found.epochs.values()
    assert 2 * max(softmax, sigmoids) < quadratic < found.EPOCHS
    assert found.sums["softmax, cross-entropy"] == approx(1)
    assert np.ptp(found.sums["sigmoids, cross-entropy"]) > 0.2
    assert found.middle_found["bare outputs, quadratic"] < 0.6
    assert found.middle_found["softmax, cross-entropy"] > 0.95
    assert np.mean(found.claimed) > np.mean(found.right) + 0.1


@slow
def test_more_rows_make_the_confidence_honest(lesson):
    found = lesson(14, FEW_ROWS=1000, STARTS=2)
    assert np.mean(found.claimed) == approx(np.mean(found.right), abs=0.04)
