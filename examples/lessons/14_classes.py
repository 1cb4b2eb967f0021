"""
14. What if there are more than two classes?
============================================

For K classes, give the network K outputs, and take the largest as its answer. The outputs can be
K separate sigmoids, each asking "my class, or any other?", or one softmax, which makes them add
up to 1. Which is better? Will the quadratic loss do? And are the outputs really probabilities?
"""

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
STARTS = 5
CLASSES = 3
EPOCHS = 1000
FEW_ROWS = 40  # For the last experiment.

seeds = range(SEED, SEED + STARTS)


def train(net, loss, x, y, epochs, rate=1.0, callback=None):
    trainer = gn.Trainer(net, loss, gn.GradientDescent(rate), batch_size=None)
    return trainer.fit(x, y, epochs, callback=callback)


# %%
# Targets
# -------
# Class numbers would suggest that class 1 lies between classes 0 and 2. A *one-hot* target does
# not: it is 1 for the right output, and 0 for all the others.

x, labels = gn.datasets.spirals(150, seed=SEED, classes=CLASSES)
x_test, labels_test = gn.datasets.spirals(1500, seed=SEED + 1, classes=CLASSES)
y = gn.one_hot(labels)
for row in range(CLASSES):
    print(f"Class {labels[row]} has the target {y[row]}.")

# %%
# Three ways to end the network
# -----------------------------
# Each trains until it gets 95% of the training rows right.

endings = {
    "softmax, cross-entropy": (gn.Softmax(), gn.CrossEntropy()),
    "sigmoids, cross-entropy": (gn.Sigmoid(), gn.CrossEntropy()),
    "sigmoids, quadratic": (gn.Sigmoid(), gn.Quadratic()),
}
nets, epochs, accuracy, sums = {}, {}, {}, {}
print("\n(medians)                 got there   epochs   test accuracy   outputs add up to")
for name, (output, loss) in endings.items():
    nets[name] = [gn.mlp([2, 16, CLASSES], gn.Tanh(), output, seed=seed) for seed in seeds]
    runs = [train(n, loss, x, y, EPOCHS, callback=lambda e: e.accuracy >= 0.95) for n in nets[name]]
    arrived = f"{sum(run.accuracy[-1] >= 0.95 for run in runs)} of {STARTS}"
    epochs[name] = np.median([len(run) for run in runs])
    accuracy[name] = np.median([np.mean(n.classify(x_test) == labels_test) for n in nets[name]])
    sums[name] = np.array([n(x_test).sum(axis=1) for n in nets[name]])
    print(f"{name:<25} {arrived:>9} {epochs[name]:8.0f} {accuracy[name]:15.2f}", end="   ")
    print(f"{sums[name].min():.2f} to {sums[name].max():.2f}")

# %%
# Where squares fail
# ------------------
# Put three clouds in a row, and use no hidden layer. With bare outputs and the quadratic loss,
# each output is a flat slope. The middle class would need a hump, so its output comes out nearly
# level, and is seldom the largest.

x_row, labels_row = gn.datasets.blobs(300, seed=SEED, centers=[[-3, 0], [0, 0], [3, 0]])
in_a_row, middle_found = {}, {}
print("\nThree clouds in a row:")
for output, loss in [(None, gn.Quadratic()), (gn.Softmax(), gn.CrossEntropy())]:
    name = "softmax, cross-entropy" if output else "bare outputs, quadratic"
    in_a_row[name] = net = gn.mlp([2, 3], None, output, seed=SEED)
    train(net, loss, x_row, gn.one_hot(labels_row), 500, rate=0.2)
    middle_found[name] = np.mean(net.classify(x_row[labels_row == 1]) == 1)
    print(f"  {name}: {middle_found[name]:.0%} of the middle class is found.")

# %%
# Is 0.99 a probability?
# ----------------------
# If it were, answers given with 0.99 would be right 99 times in 100. Train on a few rows of
# spirals that overlap, and compare the network's confidence with its record on new rows.

x_new, labels_new = gn.datasets.spirals(1500, noise=0.7, seed=SEED + STARTS)
claimed, right = [], []
for seed in seeds:
    net = gn.mlp([2, 16, 3], gn.Tanh(), gn.Softmax(), seed=seed)
    train(net, gn.CrossEntropy(), *gn.datasets.spirals(FEW_ROWS, noise=0.7, seed=seed), EPOCHS)
    claimed.append(net(x_new).max(axis=1).mean())
    right.append(np.mean(net.classify(x_new) == labels_new))
print(f"\nTrained on {FEW_ROWS} rows of overlapping spirals:")
print(f"Mean confidence {np.mean(claimed):.2f}, and test accuracy {np.mean(right):.2f}.")
print(f"Confidence was above accuracy in {sum(np.greater(claimed, right))} of {STARTS} trials.")

# %%
# The answer
# ----------
# Use softmax with cross-entropy when each row has exactly one class. Separate sigmoids classify as
# well, but need not add up to 1, which suits rows that may have several classes. The quadratic
# loss works after sigmoids, only more slowly. On bare outputs it can lose a class. And adding up
# to 1 does not make outputs true probabilities: a network that overfits is too sure of itself.

figure, axes = gn.plot.panels(3, size=(4.4, 4.0))
gn.plot.decision_boundary(nets["softmax, cross-entropy"][0], x, labels, ax=axes[0])
axes[0].set_title("Spirals: softmax, cross-entropy")
for ax, (name, net) in zip(axes[1:], in_a_row.items(), strict=True):
    gn.plot.decision_boundary(net, x_row, labels_row, ax=ax).set_title(f"Clouds: {name}")
plt.show()

# %%
# Try this
# --------
# - Set ``FEW_ROWS = 1000``. How close is the confidence to the accuracy now?
# - Set ``CLASSES = 5``. Which ending suffers most?
