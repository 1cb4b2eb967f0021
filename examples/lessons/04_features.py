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
STARTS = 3
WIDTH = 3  # Hidden units for the rings.
USELESS_COLUMNS = 8  # Columns of pure noise, in the last experiment.

seeds = range(SEED, SEED + STARTS)
loss = gn.CrossEntropy()


def train(net, x, y, epochs, rate=0.05):
    """Adam is gradient descent that fits its step to each weight. It saves time here."""
    gn.Trainer(net, loss, gn.Adam(rate), batch_size=None).fit(x, y, epochs)
    return net


# %%
# Pulling the rings apart
# -----------------------
# Cut off the sigmoid and the network's last layer is a bare sum, whose sign gives the class. If
# that is right for every row, a flat cut through the hidden space separates the rings.

x_rings, y_rings = gn.datasets.rings(200, noise=0.05, seed=SEED)
ring_nets = [gn.mlp([2, WIDTH, 1], gn.Tanh(), gn.Sigmoid(), seed=seed) for seed in seeds]
separated = 0
for net in ring_nets:
    z = train(net, x_rings, y_rings, 400)[:-1](x_rings)
    separated += all((z[:, 0] > 0) == y_rings)
print(f"{WIDTH} hidden units made the rings separable from {separated} of {STARTS} starts.")

# %%
# Layer by layer
# --------------
# Train a deeper network on three spirals. Then ask how well straight lines can classify the
# values in each layer, by training one fresh output layer on them. This is called a *probe*.

x, y = gn.datasets.spirals(150, seed=SEED)


def probe(features):
    lines = gn.Sequential(gn.Dense(features.shape[1], 3), gn.Softmax(), seed=SEED)
    return gn.evaluate(train(lines, features, y, 100, rate=0.3), loss, features, y).accuracy


probes = []
for seed in seeds:
    net = train(gn.mlp([2, 4, 4, 4, 3], gn.Tanh(), gn.Softmax(), seed=seed), x, y, 300)
    probes.append([probe(x), probe(net[:2](x)), probe(net[:4](x)), probe(net[:6](x))])
by_layer = np.median(probes, axis=0)
rose = sum(last > first for _, first, _, last in probes)
print(f"Probe accuracy, from the inputs to hidden layer 3 (medians): {by_layer.round(2)}")
print(f"Layer 3 beat layer 1 from {rose} of {STARTS} starts.")

# %%
# Three ways to get features
# --------------------------
# Before networks, one could design a feature by hand, such as the squared distance from the
# centre, or make so many random features that some line was sure to fit. Try all three on rings
# that come with useless columns, as real data does.


def cluttered_rings(rows, rng):
    x, y = gn.datasets.rings(rows, seed=rng)
    return np.hstack([x, rng.normal(0, 0.5, (rows, USELESS_COLUMNS))]), y


scores = {"by hand": [], "random": [], "learned": []}
for seed in seeds:
    rng = np.random.default_rng(seed)
    parts = cluttered_rings(200, rng), cluttered_rings(1000, rng)
    w, b = rng.normal(size=(2 + USELESS_COLUMNS, 500)), rng.normal(size=500)
    ways = {  # What is made of the columns, and the hidden layers that follow.
        "by hand": (lambda x: np.sum(x[:, :2] ** 2, axis=1, keepdims=True), []),
        "random": (gn.Sequential(gn.Dense.from_weights(w, b), gn.Tanh()), []),
        "learned": (lambda x: x, [4]),
    }
    for way, (make, hidden) in ways.items():
        training, test = [(make(x), y) for x, y in parts]
        net = gn.mlp([training[0].shape[1], *hidden, 1], gn.Tanh(), gn.Sigmoid(), seed=seed)
        train(net, *training, 300)
        scores[way].append([gn.evaluate(net, loss, *part).accuracy for part in (training, test)])

print("features   training   test   (median accuracy)")
for way, pairs in scores.items():
    on_training, on_test = np.median(pairs, axis=0)
    print(f"{way:<10} {on_training:8.2f} {on_test:6.2f}")
wins = sum(np.array(scores["learned"])[:, 1] > np.array(scores["random"])[:, 1])
print(f"Learned features beat random ones on the test rows in {wins} of {STARTS} trials.")

# %%
# The answer
# ----------
# Hidden layers reshape the data until the last layer's straight cut works, and later layers carry
# on from earlier ones. A feature made by hand is best of all, if you already know the answer.
# Random features fit the training rows, noise and all, and do worse on new ones. Learned features
# beat them only when there is something to ignore: on clean rings, random features do as well.

figure, (left, middle, right) = gn.plot.panels(3, size=(4.2, 4.2))
gn.plot.decision_boundary(ring_nets[0], x_rings, y_rings, ax=left).set_title("The inputs")
gn.plot.hidden_space(ring_nets[0], x_rings, y_rings, ax=middle).set_title("The hidden layer")
right.plot(["inputs", "layer 1", "layer 2", "layer 3"], np.transpose(probes), "o-")
right.set(title="Spirals: a line for each start", ylabel="accuracy of a probe")
plt.show()

# %%
# Try this
# --------
# - Set ``WIDTH = 2``. Tanh can stretch and bend the plane, but it takes a third dimension to lift
#   the inner ring out.
# - Set ``USELESS_COLUMNS = 0``. Which features win now?
