"""
11. Where should the weights start?
===================================

Training only takes small steps, so the start matters. The usual rule draws each weight at random
between −1/√m and 1/√m, for a unit with m inputs. Why random, why so small, and why √m?
"""

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
STARTS = 3
SCALE = 100  # The scaled start has weights this many times the rule's.
DEPTH = 10  # Layers that the signal has to cross.
JOLT = 0.1  # The noise on trained weights, in the last experiment.

seeds = range(SEED, SEED + STARTS)
rng = np.random.default_rng(SEED)
loss = gn.CrossEntropy()
x, y = gn.datasets.moons(100, seed=SEED)
test = gn.datasets.moons(1000, seed=SEED + 1)


def network(seed, **start):
    return gn.mlp([2, 16, 16, 1], gn.Tanh(), gn.Sigmoid(), seed=seed, **start)


def train(net, epochs, callback=None):
    trainer = gn.Trainer(net, loss, gn.GradientDescent(0.3), batch_size=None)
    return trainer.fit(x, y, epochs, callback=callback)


# %%
# Five ways to start
# ------------------
# Units that start equal get equal gradients, so they stay equal. Count how many *different* units
# the first layer has after training.


def scaled(inputs, outputs, rng):
    return SCALE * gn.initializers.uniform(inputs, outputs, rng)


starts = {
    "all 0": {"init": 0.0},
    "all 0.1": {"init": 0.1},
    "scaled": {"init": scaled},
    "the rule": {},
    "bias 0.1": {"bias": 0.1},  # The rule again. The others start their biases at 0.
}
runs, results = {}, {}
print(f"Five ways to start. The scaled one is {SCALE} times the rule.")
print("start      test loss   test accuracy   different units   (medians)")
for name, start in starts.items():
    nets = [network(seed, **start) for seed in seeds]
    runs[name] = [train(net, 500) for net in nets]
    units = [len(np.unique(net[0].weights.T.round(6), axis=0)) for net in nets]
    results[name] = np.column_stack([[gn.evaluate(net, loss, *test) for net in nets], units])
    print("{:<10} {:9.3f} {:15.3f} {:17.0f}".format(name, *np.median(results[name], axis=0)))
wins = sum(results["the rule"][:, 0] < results["scaled"][:, 0])
print(f"The rule's test loss was below the scaled start's from {wins} of {STARTS} seeds.")

node = gn.Sequential(gn.Dense(2, 1, init=0.0), gn.Sigmoid())
train(node, 500)
node_accuracy = gn.evaluate(node, loss, *test).accuracy
print(f"A lone node that starts at 0 reaches test accuracy {node_accuracy:.3f}.")

# %%
# Why √m
# ------
# A sum of m random terms grows like √m. Feed a layer inputs of size 1, and measure the size of its
# z, as the root of the mean square.


def size(values):
    return np.sqrt(np.mean(values**2))


by_width = {}
print("\nOne layer, started by the rule:")
for m in [10, 100, 1000]:
    by_width[m] = size(gn.mlp([m, 100], None, seed=SEED)(rng.normal(size=(200, m))))
    print(f"{m:>4} inputs: z has size {by_width[m]:.2f}", end=", ")
    print(f"and would have {by_width[m] * np.sqrt(m):.1f} with weights from -1 to 1.")

# %%
# That size is below 1, so the signal still fades from layer to layer. He's rule uses weights √6
# times as large, which also makes up for the half that ReLU cuts off.

signal, by_depth = rng.normal(size=(200, 100)), {}
print(f"\nThe size of the signal after {DEPTH} layers:")
for activation, init in [(gn.Tanh(), "uniform"), (gn.ReLU(), "uniform"), (gn.ReLU(), "he")]:
    net = gn.mlp([100] * (DEPTH + 1), activation, activation, init=init, seed=SEED)
    name = f"{type(activation).__name__}, {init}"
    by_depth[name] = [size(net[: 2 * layer](signal)) for layer in range(1, DEPTH + 1)]
    print(f"  {name}: {by_depth[name][-1]:.2g}")

# %%
# The biases
# ----------
# They matter less, as the table showed, and can all start equal. But a small positive bias helps
# ReLU units to start alive, that is, above 0 for at least one row.

dead = {}
print("\nBefore any training:")
for bias in [0.0, 0.1]:
    nets = [
        gn.mlp([2, 16, 16, 16, 16], gn.ReLU(), gn.ReLU(), bias=bias, seed=seed)
        for seed in range(SEED, SEED + 30)
    ]
    dead[bias] = np.mean([net[:end](x).max(axis=0) == 0 for net in nets for end in (2, 4, 6, 8)])
    print(f"Bias {bias}: {dead[bias]:.0%} of the ReLU units in {len(nets)} networks start dead.")

# %%
# A start near the answer
# -----------------------
# Train a network, jolt its weights, and train it again to the same loss.

fresh, near = [], []
for seed in seeds:
    net = network(seed)
    fresh.append(len(train(net, 2000, callback=lambda epoch: epoch.loss < 0.05)))
    for layer in net[::2]:
        layer.weights += rng.normal(0, JOLT, layer.weights.shape)
    near.append(len(train(net, 2000, callback=lambda epoch: epoch.loss < 0.05)))
print("\nEpochs to a loss of 0.05, or 2000 at most:")
print(f"  {fresh} afresh, and {near} after the jolt.")

# %%
# The answer
# ----------
# Random, so that the units differ. Small, so that they do not start saturated, where there is no
# slope. And divided by √m, so that a layer's width does not change the size of its signal. The
# rule does not correct for depth: give a deep ReLU network ``init="he"``. Zeros are harmless only
# where there is no hidden layer.

figure, (left, right) = gn.plot.panels(2, size=(6.0, 4.2))
gn.plot.learning_curves(runs, log=True, ax=left).set_title("Five ways to start")
for name, sizes in by_depth.items():
    right.semilogy(range(1, DEPTH + 1), sizes, "o-", label=name)
right.set(title="The signal, layer by layer", xlabel="layer", ylabel="size of the outputs")
right.legend()
plt.show()

# %%
# Try this
# --------
# - Set ``SCALE = 3``, and then ``SCALE = 0.001``. How exact does the rule have to be?
# - Raise ``JOLT`` to 1, and then to 5. How much of the head start is left?
