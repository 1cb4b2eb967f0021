"""
6. More layers, or wider ones?
==============================

If one hidden layer can fit anything, why stack several? The usual reply is that a deep network
needs far fewer units, but is harder to train. Both halves can be tested.
"""

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
STARTS = 4
FOLDS = 6  # Hidden layers in the network that is set by hand.
ACTIVATION = gn.Tanh()  # For the race between wide and deep.
DEPTHS = [2, 4, 12]  # Hidden layers in the last experiment,
INIT = "uniform"  # and their starting weights.

seeds = range(SEED, SEED + STARTS)

# %%
# What depth can hold
# -------------------
# Two ReLU units make a tent, 2 relu(x) − 4 relu(x − ½), which folds the range from 0 to 1 in
# half. Feed a tent into a tent, and it folds again. In a single hidden layer, each ReLU unit can
# add only one corner.


def saw(folds):
    layers = []
    for _ in range(folds):
        layers += [gn.Dense.from_weights([[1, 1]], [0, -0.5]), gn.ReLU()]
        layers += [gn.Dense.from_weights([2, -4])]
    return gn.Sequential(*layers)


grid = np.linspace(0, 1, 2 ** (FOLDS + 2) + 1)
slopes = np.diff(saw(FOLDS)(grid)[:, 0])
pieces = 1 + np.count_nonzero(np.diff(slopes))
print(f"{2 * FOLDS} units in {FOLDS} layers make {pieces} straight pieces.")
print(f"One hidden layer would need at least {pieces - 1} units.")

# %%
# What depth can learn
# --------------------
# A saw is one simple step done again and again, which is just what a deep network assumes about
# its task. Let a wide and a deep network, with equally many parameters, learn a small one.

x = np.linspace(-1, 1, 65)[:, None]
y = saw(3)((x + 1) / 2)


def fit_saw(hidden, seed):
    net = gn.mlp([1, *hidden, 1], ACTIVATION, bias=0.5, seed=seed)
    optimizer = gn.Adam(gn.CosineDecay(0.04, 1000))
    gn.Trainer(net, gn.Quadratic(), optimizer, batch_size=None).fit(x, y, 1000)
    return net


fits, errors = {}, {}
print("\nLearning a small saw:")
for name, hidden in {"wide": [56], "deep": [8, 8, 8]}.items():
    fits[name] = [fit_saw(hidden, seed) for seed in seeds]
    errors[name] = np.array([np.sqrt(np.mean((net(x) - y) ** 2)) for net in fits[name]])
    size = sum(array.size for layer in fits[name][0] for array in layer.parameters.values())
    print(f"{name} {hidden}: {size} parameters, median error {np.median(errors[name]):.3f}")
deep_wins = sum(errors["deep"] < errors["wide"])
print(f"The deep network fitted better from {deep_wins} of {STARTS} starts.")

# %%
# What depth costs
# ----------------
# Now keep the task easy, and just add layers of eight ReLU units.

moons = gn.datasets.moons(100, seed=SEED)


def fit_moons(depth, seed):
    net = gn.mlp([2, *[8] * depth, 1], gn.ReLU(), gn.Sigmoid(), init=INIT, seed=seed)
    optimizer = gn.GradientDescent(0.1)
    return gn.Trainer(net, gn.CrossEntropy(), optimizer, batch_size=None).fit(*moons, 400)


runs = {f"{depth} layers": [fit_moons(depth, seed) for seed in seeds] for depth in DEPTHS}
learned = {name: sum(run.loss[-1] < 0.5 for run in runs[name]) for name in runs}
print("\nLearning the moons:")
for name, count in learned.items():
    print(f"{name}: the loss got below 0.5 from {count} of {STARTS} starts.")

# %%
# The answer
# ----------
# Each layer can double the pieces, where each unit of a wide layer adds one. But what a network
# can hold is not what it will learn. Both racers are large enough for the small saw. With tanh,
# only the deep one finds it in the time given, and with ReLU depth is no sure help. A very deep
# network may not start to learn at all: lesson 11 finds the cause and a cure. So no rule gives the
# right depth or width. Start small, and grow while the loss on validation rows (lesson 13) falls.

figure, (left, middle, right) = gn.plot.panels(3, size=(4.8, 3.8))
left.plot(grid, saw(FOLDS)(grid), lw=1)
left.set(title=f"Set by hand: {2 * FOLDS} units", xlabel="x", ylabel="output")
middle.plot(x, y, ":", color="black", label="target")
for name, nets in fits.items():
    middle.plot(x, nets[0](x), lw=2, label=name)
middle.set(title="Learned", xlabel="x", ylabel="output", ylim=(-0.1, 1.3))
middle.legend(ncols=3, loc="upper center")
gn.plot.learning_curves(runs, ax=right).set_title("Deeper on an easy task")
plt.show()

# %%
# Try this
# --------
# - Set ``ACTIVATION = gn.ReLU()``. The deep network could now hold the saw exactly. Does it
#   find it?
# - Set ``INIT = "he"``, which starts the weights larger. What happens to the deepest network?
