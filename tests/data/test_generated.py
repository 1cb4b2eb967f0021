import numpy as np
import pytest
from networks import XOR_X, XOR_Y

from glassnet import datasets


@pytest.mark.parametrize("name", ["xor", "rings", "moons", "spirals", "blobs", "curve"])
def test_seeds_repeat_and_bad_sizes_are_refused(name):
    make = getattr(datasets, name)
    same, again, other = (np.column_stack(make(13, noise=0.1, seed=seed)) for seed in (1, 1, 2))
    assert len(same) == 13
    assert np.array_equal(same, again)
    assert not np.array_equal(same, other)
    with pytest.raises(ValueError, match="n must"):
        make(0)
    with pytest.raises(ValueError, match="noise must"):
        make(noise=-1)


def test_xor_is_the_truth_table():
    assert [part.tolist() for part in datasets.xor()] == [XOR_X, XOR_Y]


def test_rings_and_moons_lie_on_their_circles():
    x, y = datasets.rings(noise=0)
    assert np.hypot(*x.T) == pytest.approx(np.where(y, 1, 0.5))
    x, y = datasets.moons(noise=0)
    centres = np.array([[-0.5, -0.25], [0.5, 0.25]])
    assert np.hypot(*(x - centres[y]).T) == pytest.approx(np.ones(200))


def test_each_spiral_arm_turns_two_radians_for_each_unit_of_radius():
    x, y = datasets.spirals(40, noise=0, classes=4)
    points = x[:, 0] + 1j * x[:, 1]
    assert points == pytest.approx(abs(points) * np.exp(2j * abs(points)) * 1j**y)
    assert np.bincount(y).tolist() == [10] * 4


def test_blobs_and_the_curve_have_their_noise():
    x, y = datasets.blobs(4000, noise=0.5, centers=[[0, 0, 0], [5, 6, 7]])
    assert x[y == 1].mean(axis=0) == pytest.approx([5, 6, 7], abs=0.05)
    assert x[y == 0].std() == pytest.approx(0.5, rel=0.05)
    x, y = datasets.curve(4000, noise=0.2)
    assert np.std(y - np.sin(2 * np.pi * x)) == pytest.approx(0.2, rel=0.05)
