"""
4. What do hidden layers learn?
===============================

The output layer can only draw a straight line. So the hidden layers have to move the points
until a straight line will do. Their outputs are new *features* of each row. Can we see that
happen, and are learned features better than ones that we choose ourselves?
"""

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
STARTS = 5
WIDTH = 3  # Hidden units for the rings.
USELESS_COLUMNS = 8  # Columns of pure noise, in the last experiment.

seeds = range(SEED, SEED + STARTS)
loss = gn.CrossEntropy()


def train(net, x, y, epochs, rate=0.1):
    """Adam is gradient descent that fits its step to each weight. It saves time here."""
    gn.Trainer(net, loss, gn.Adam(rate), batch_size=None).fit(x, y, epochs)
    return net


# %%
# Pulling the rings apart
# -----------------------
# A slice is a network too, so ``net[:-1]`` leaves out the sigmoid and gives the last bare sum z.
# If the sign of z is right for every row, a flat cut through the hidden space parts the rings.

x_rings, y_rings = gn.datasets.rings(200, noise=0.05, seed=SEED)
ring_nets = [gn.mlp([2, WIDTH, 1], gn.Tanh(), gn.Sigmoid(), seed=seed) for seed in seeds]
separated = 0
for net in ring_nets:
    train(net, x_rings, y_rings, 400)
    z = net[:-1](x_rings)[:, 0]
    separated += all((z > 0) == y_rings)
print(f"With {WIDTH} hidden units, a flat cut parts the rings from {separated} of {STARTS} starts.")

# %%
# Layer by layer
# --------------
# Take a deeper network and three spirals. Ask how well straight lines can classify the values in
# each layer, by training one fresh output layer on them. That is called a *probe*.

x, y = gn.datasets.spirals(150, seed=SEED)


def probe(features):
    lines = gn.Sequential(gn.Dense(features.shape[1], 3), gn.Softmax(), seed=SEED)
    return gn.evaluate(train(lines, features, y, 60, rate=0.3), loss, features, y).accuracy


def probe_each_layer(net):
    return [probe(x), probe(net[:2](x)), probe(net[:4](x)), probe(net[:6](x))]


deep_nets = [gn.mlp([2, 4, 4, 4, 3], gn.Tanh(), gn.Softmax(), seed=seed) for seed in seeds]
before = np.array([probe_each_layer(net) for net in deep_nets])
after = np.array([probe_each_layer(train(net, x, y, 300, rate=0.05)) for net in deep_nets])

print("\nMedian accuracy of a probe, from the inputs to hidden layer 3:")
print("  before training", *(f"{a:5.2f}" for a in np.median(before, axis=0)))
print("  after training ", *(f"{a:5.2f}" for a in np.median(after, axis=0)))
print(f"Trained, layer 3 beat layer 1 from {sum(after[:, 3] > after[:, 1])} of {STARTS} starts.")

# %%
# Three ways to get features
# --------------------------
# The older ways are to design a feature by hand, such as the squared distance from the centre, or
# to make so many random features that some line is sure to fit. Try all three on rings that come
# with useless columns, as real data does.


def cluttered_rings(rows, rng):
    x, y = gn.datasets.rings(rows, seed=rng)
    return np.hstack([x, rng.normal(0, 0.5, (rows, USELESS_COLUMNS))]), y


def squared_distance(x):
    return x[:, [0]] ** 2 + x[:, [1]] ** 2


def accuracies(parts, hidden, seed):
    """Train on the first part, and return the accuracy on each."""
    x, y = parts[0]
    net = train(gn.mlp([x.shape[1], *hidden, 1], gn.Tanh(), gn.Sigmoid(), seed=seed), x, y, 200)
    return [gn.evaluate(net, loss, x, y).accuracy for x, y in parts]


by_hand, at_random, learned = [], [], []
for seed in seeds:
    rng = np.random.default_rng(seed)
    parts = [cluttered_rings(400, rng), cluttered_rings(1000, rng)]
    w, b = rng.normal(size=(2 + USELESS_COLUMNS, 500)), rng.normal(size=500)
    by_hand.append(accuracies([(squared_distance(x), y) for x, y in parts], [], seed))
    at_random.append(accuracies([(np.tanh(x @ w + b), y) for x, y in parts], [], seed))
    learned.append(accuracies(parts, [8], seed))

print("\nfeatures     training   test   (median accuracy)")
for way, scores in {"1 by hand": by_hand, "500 random": at_random, "8 learned": learned}.items():
    on_training, on_test = np.median(scores, axis=0)
    print(f"{way:<12} {on_training:8.3f} {on_test:6.3f}")
wins = np.greater(learned, at_random)[:, 1].sum()
print(f"Learned features beat random ones on the test rows in {wins} of {STARTS} trials.")

# %%
# The answer
# ----------
# Training shapes the hidden layers until the last layer's straight cut works, and later layers
# carry on from earlier ones. A feature made by hand is best of all, if you already know the
# answer. Random features fit the training rows, noise and all, and do worse on new ones. Learned
# features beat them only when there is something to ignore: on clean rings, random ones will do.

figure, (left, middle, right) = gn.plot.panels(3, size=(4.2, 4.2))
gn.plot.decision_boundary(ring_nets[0], x_rings, y_rings, ax=left).set_title("Rings: the inputs")
gn.plot.hidden_space(ring_nets[0], x_rings, y_rings, ax=middle).set_title("Rings: the hidden layer")
places = ["inputs", "layer 1", "layer 2", "layer 3"]
right.plot(places, np.median(after, axis=0), "o-", label="after training")
right.plot(places, np.median(before, axis=0), "s--", label="before")
right.set(title="Spirals: layer by layer", ylabel="median accuracy of a probe")
right.legend()
plt.show()

# %%
# Try this
# --------
# - Set ``WIDTH = 2``. Tanh can stretch and bend the plane, but it takes a third dimension to lift
#   the inner ring out.
# - Set ``USELESS_COLUMNS = 0``. Which features win now?
