"""
10. Which activation should hidden layers use?
==============================================

On its way back, the error δ is multiplied by the activation's slope f′(z) once in every layer. A
sigmoid's slope, a (1 − a), is at most ¼. That of tanh, 1 − a², is at most 1. ReLU's is 1 where
z > 0, and 0 elsewhere. What does that do to learning?
"""

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
STARTS = 5
DEPTH = 8  # Hidden layers, where the gradient is measured.
RATE = 0.3
EPOCHS = 400
DEAD_BIAS = -2.0  # The hidden biases in the last experiment.

seeds = range(SEED, SEED + STARTS)
loss = gn.CrossEntropy()
x, y = gn.datasets.moons(100, seed=SEED)
activations = {"sigmoid": gn.Sigmoid(), "tanh": gn.Tanh(), "ReLU": gn.ReLU()}


def train(net):
    """Train until the loss is below 0.1, or the epochs run out."""
    trainer = gn.Trainer(net, loss, gn.GradientDescent(RATE), batch_size=None)
    return trainer.fit(x, y, EPOCHS, callback=lambda epoch: epoch.loss < 0.1)


# %%
# Vanishing gradients
# -------------------
# In a fresh, deep network, compare the size of the first layer's gradient with the last one's.


def first_and_last(net):
    records = gn.backprop(net, loss, x, y).layers
    return [np.linalg.norm(records[index].gradients["weights"]) for index in (0, -2)]


deep, ratios = {}, {}
print("         first layer   last layer   first / last   (median size of the gradient)")
for name, activation in activations.items():
    deep[name] = [gn.mlp([2, *[32] * DEPTH, 1], activation, gn.Sigmoid(), seed=s) for s in seeds]
    first, last = np.median([first_and_last(net) for net in deep[name]], axis=0)
    ratios[name] = first / last
    print(f"{name:>7}: {first:11.1e} {last:12.1e} {ratios[name]:14.1e}")

# %%
# Tanh and ReLU treat the layers alike. Their gradients are still small throughout, because of the
# starting weights: see lesson 11.
#
# The race
# --------
# Three hidden layers are enough for the difference to show in training.

races, finished = {}, {}
print(f"\nWithin {EPOCHS} epochs:")
for name, activation in activations.items():
    nets = [gn.mlp([2, 16, 16, 16, 1], activation, gn.Sigmoid(), seed=seed) for seed in seeds]
    races[name] = [train(net) for net in nets]
    finished[name] = [len(run) for run in races[name] if run.loss[-1] < 0.1]
    when = f", after {finished[name]} epochs" if finished[name] else ""
    print(f"{name:>7}: loss below 0.1 from {len(finished[name])} of {STARTS} starts{when}.")

# %%
# Dead units
# ----------
# A ReLU whose z is negative for every row gets no gradient, so it can never come back. One long
# step can do that to a unit. Here we stage it for a whole layer, with a low bias, and compare
# three variants that keep some slope below 0: leaky ReLU's is fixed, PReLU learns its own, and
# ELU's fades smoothly.

variants = {"ReLU": gn.ReLU(), "leaky": gn.LeakyReLU(), "PReLU": gn.PReLU(), "ELU": gn.ELU()}
revivals, revived = {}, {}
print(f"\nFrom hidden biases of {DEAD_BIAS}:")
for name, activation in variants.items():
    nets = [gn.mlp([2, 16, 1], activation, gn.Sigmoid(), seed=seed) for seed in seeds]
    for net in nets:
        net[0].biases[:] = DEAD_BIAS
    revivals[name] = [train(net) for net in nets]
    accuracy = np.array([run.accuracy[-1] for run in revivals[name]])
    revived[name] = sum(accuracy > 0.75)
    print(f"{name:>7}: median training accuracy {np.median(accuracy):.2f}", end=", ")
    print(f"over 0.75 from {revived[name]} of {STARTS} starts.")

# %%
# The answer
# ----------
# A good activation is non-linear, has a slope almost everywhere, and keeps that slope well away
# from 0 over a wide range. Sigmoids fail the last test, so keep them for the output. ReLU is the
# usual choice, although in networks this small tanh is not far behind. If units die, the variants
# keep a gradient flowing. That is not always a full recovery: while all its units stay below 0,
# a leaky layer is linear, and can do no better than a straight line.

figure, axes = gn.plot.panels(6, size=(4.6, 3.6))
for ax, activation in zip(axes, activations.values(), strict=False):
    gn.plot.activations(activation, ax=ax)
gn.plot.gradient_sizes({name: nets[0] for name, nets in deep.items()}, x, y, loss, ax=axes[3])
gn.plot.learning_curves(races, ax=axes[4]).set_title("The race")
gn.plot.learning_curves({name: runs[0] for name, runs in revivals.items()}, "accuracy", ax=axes[5])
axes[5].set_title("From one dead start")
plt.show()

# %%
# Try this
# --------
# - Set ``DEPTH = 4``, and then ``DEPTH = 12``. By what factor does each sigmoid layer shrink the
#   gradient?
# - Set ``DEAD_BIAS = -0.5``, so that a few units are alive. Is that enough for ReLU?
