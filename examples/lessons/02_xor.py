"""
2. Why have a hidden layer?
===========================

A perceptron is one node that fires, with output 1, when its sum passes a threshold. XOR is true
when exactly one of its two inputs is. Can a perceptron learn it? If not, what has to be added?
"""

from textwrap import fill

import matplotlib.pyplot as plt

import glassnet as gn

SEED = 0
STARTS = 10  # How many sets of random starting weights to try.
WIDTH = 8  # Hidden units in the trained network.
RATE = 1.0
EPOCHS = 500

seeds = range(SEED, SEED + STARTS)
x, xor = gn.datasets.xor()
gates = {"AND": [0, 0, 0, 1], "OR": [0, 1, 1, 1], "XOR": xor}


def solves(net, y):
    return all(net.classify(x) == y)


# %%
# One perceptron
# --------------
# The perceptron rule needs no calculus. After each mistake, it adds the row to the weights if the
# node should have fired, and subtracts the row if it should not have.


def train_perceptron(y, seed):
    net = gn.Sequential(gn.Dense(2, 1), gn.Step(), seed=seed)
    for _ in range(50):
        for row, target in zip(x, y, strict=True):
            error = target - net(row)[0]
            net[0].weights[:, 0] += error * row
            net[0].biases += error
    return net


perceptrons = {name: [train_perceptron(y, seed) for seed in seeds] for name, y in gates.items()}
learned = {name: sum(solves(net, y) for net in perceptrons[name]) for name, y in gates.items()}
for name, count in learned.items():
    print(f"A perceptron learned {name} from {count} of {STARTS} starts.")

# %%
# Three perceptrons, set by hand
# ------------------------------
# XOR is "OR, but not AND". So let one hidden unit compute each of those, and let the output take
# the second from the first.

or_and = gn.Dense.from_weights([[1, 1], [1, 1]], biases=[-0.5, -1.5])
but_not = gn.Dense.from_weights([1, -1], biases=-0.5)
by_hand = gn.Sequential(or_and, gn.Step(), but_not, gn.Step())

print("\nx1  x2  OR  AND  output")
for row in x:
    print("{:2.0f} {:3.0f} {:3.0f} {:4.0f} {:7.0f}".format(*row, *by_hand[:2](row), *by_hand(row)))

# %%
# A hidden layer that learns
# --------------------------
# Nobody tells a hidden unit what it should have said, so the perceptron rule cannot train it.
# Gradient descent can, by following slopes, but a step has none to follow:

try:
    gn.Trainer(by_hand, gn.Quadratic(), gn.GradientDescent(RATE)).fit(x, xor, EPOCHS)
except ValueError as refusal:
    print("\nTraining this network is refused:", fill(str(refusal), 80), sep="\n")

# %%
# Tanh and the sigmoid are steps with the corners smoothed off. ``gn.mlp`` stacks dense layers of
# the given sizes, with the first activation between them and the second at the end.


def train_network(seed):
    net = gn.mlp([2, WIDTH, 1], gn.Tanh(), gn.Sigmoid(), seed=seed)
    trainer = gn.Trainer(net, gn.CrossEntropy(), gn.GradientDescent(RATE), batch_size=None)
    trainer.fit(x, xor, EPOCHS)
    return net


networks = [train_network(seed) for seed in seeds]
solved = sum(solves(net, xor) for net in networks)
print(f"\nA 2-{WIDTH}-1 network learned XOR from {solved} of {STARTS} starts.")

# %%
# The answer
# ----------
# One node draws one straight line, and no line has XOR's two true corners on one side and its
# two false corners on the other. A hidden layer draws several lines, which the output combines.
# Two hidden units are enough to *hold* the answer, but training finds it reliably only with some
# to spare.

figure, (left, middle, right) = gn.plot.panels(3, size=(3.8, 3.8))
gn.plot.decision_boundary(perceptrons["AND"][0], x, gates["AND"], ax=left)
left.set_title("AND: one perceptron")
gn.plot.decision_boundary(by_hand, x, xor, ax=middle).set_title("XOR: set by hand")
gn.plot.decision_boundary(networks[0], x, xor, ax=right).set_title("XOR: trained")
plt.show()

# %%
# Try this
# --------
# - Set ``WIDTH = 2``. How many starts fail? Lesson 12 looks into why.
# - Change only ``but_not``, so that the hand-set network fires when its inputs are *equal*.
