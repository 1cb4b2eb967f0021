import numpy as np
import pytest

import glassnet as gn

X, Y = gn.datasets.xor()


def start():
    net = gn.Sequential(gn.Dense(2, 3), gn.PReLU(), gn.Dense(3, 1), gn.Sigmoid(), seed=0)
    return net, gn.Trainer(net, gn.CrossEntropy(), gn.Adam(0.05), batch_size=2, seed=0)


def test_each_snapshot_is_the_network_of_a_run_that_stopped_there():
    net, trainer = start()
    snapshots = gn.Snapshots(net, most=4)
    trainer.fit(X, Y, 13, callback=snapshots)
    assert snapshots.epochs == [0, 4, 8, 12, 13]
    for epoch, then in snapshots:
        again, trainer = start()
        trainer.fit(X, Y, epoch)
        np.testing.assert_array_equal(then(X), again(X))


@pytest.mark.parametrize("most", [1, 2, 5, 8])
def test_few_are_kept_evenly_and_the_last_is_among_them(most):
    snapshots = gn.Snapshots(start()[0], most)
    for number in range(100):
        snapshots(gn.Epoch(number, 0.1, 1.0))
        epochs = snapshots.epochs
        assert (epochs[0], epochs[-1]) == (0, number + 1)
        assert min(number + 1, most / 2) <= len(epochs) - 1 <= most
        assert len(set(np.diff(epochs[:-1]))) <= 1


def test_epochs_count_on_from_earlier_calls_of_fit():
    net, trainer = start()
    trainer.fit(X, Y, 5)
    snapshots = gn.Snapshots(net)
    trainer.fit(X, Y, 1, callback=snapshots)
    trainer.fit(X, Y, 2, callback=snapshots)
    assert [epoch for epoch, _ in snapshots] == [5, 6, 7, 8]
    assert repr(snapshots) == "Snapshots: 4, from epoch 5 to 8"


def test_editing_a_copy_changes_neither_the_network_nor_the_snapshot():
    net, trainer = start()
    snapshots = gn.Snapshots(net)
    trainer.fit(X, Y, 2, callback=snapshots)
    before = net(X)
    snapshots[-1][1][0].weights[:] = 9
    np.testing.assert_array_equal(net(X), before)
    np.testing.assert_array_equal(snapshots[-1][1](X), before)


def test_bad_arguments_are_named():
    net, trainer = start()
    with pytest.raises(TypeError, match="net must be"):
        gn.Snapshots(trainer)
    with pytest.raises(ValueError, match="most must be"):
        gn.Snapshots(net, 0)
    with pytest.raises(ValueError, match="no parameters"):
        gn.Snapshots(gn.Sequential(gn.Tanh()))
    with pytest.raises(TypeError, match="slice list"):
        gn.Snapshots(net)[1:]
