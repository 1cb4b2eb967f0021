"""
12. Does descent always reach the bottom?
=========================================

Picture the loss as a landscape over the weights. If it is *convex*, like a bowl, every way down
leads to the lowest point. Is a network's loss like that? If it is not, how often does training
get stuck?
"""

from copy import deepcopy

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
STARTS = 20
WIDTHS = [2, 8]
ACTIVATION = gn.Tanh()
RATE = 1.0
EPOCHS = 600

loss = gn.CrossEntropy()
x, y = gn.datasets.xor()

# %%
# A bowl, for comparison
# ----------------------
# The loss of one sigmoid node is convex. Train it on two overlapping clouds from several starts.

clouds = gn.datasets.blobs(100, noise=1.0, seed=SEED)
nodes = [gn.Sequential(gn.Dense(2, 1), gn.Sigmoid(), seed=SEED + start) for start in range(5)]
for node in nodes:
    gn.Trainer(node, loss, gn.GradientDescent(2.0), batch_size=None).fit(*clouds, 500)
spread = np.ptp([node[0].weights for node in nodes], axis=0).max()
print(f"From {len(nodes)} starts, a lone node's weights end within {spread:.6f} of each other.")

# %%
# Many starts
# -----------
# Two hidden units can hold XOR, as lesson 2 showed. Call a run stuck if its loss never gets below
# 0.05. Only the starting weights differ from run to run.


def train(width, seed):
    net = gn.mlp([2, width, 1], ACTIVATION, gn.Sigmoid(), seed=seed)
    trainer = gn.Trainer(net, loss, gn.GradientDescent(RATE), batch_size=None)
    trainer.fit(x, y, EPOCHS, callback=lambda epoch: epoch.loss < 0.05)
    return trainer


runs, stuck = {}, {}
print("\nLearning XOR:")
for width in WIDTHS:
    runs[width] = [train(width, seed) for seed in range(SEED, SEED + STARTS)]
    stuck[width] = sum(run.history.loss[-1] >= 0.05 for run in runs[width])
    print(f"{width} hidden units: stuck from {stuck[width]} of {STARTS} starts.")

# %%
# A hill between two valleys
# --------------------------
# Take the best narrow network and reverse the order of its hidden units. That computes the same
# function, with other weights. In a bowl, no point on the straight line between the two could be
# higher than they are.

best = min(runs[WIDTHS[0]], key=lambda run: run.history.loss[-1]).net


def towards_twin(net, share):
    net = deepcopy(net)
    for array in [net[0].weights.T, net[0].biases, net[-2].weights]:  # Each has a row a unit.
        array[:] = (1 - share) * array + share * array[::-1]
    return net


shares = np.linspace(0, 1, 51)
line = [gn.evaluate(towards_twin(best, share), loss, x, y).loss for share in shares]
print(f"\nThe best narrow network has loss {line[0]:.3f}, and its twin {line[-1]:.3f}.")
print(f"Between them the loss reaches {max(line):.3f}.")

# %%
# Both texts blame the activations. But hidden units that can trade places are enough: here is the
# same walk for a network with no hidden activation, on the clouds.

linear = gn.mlp([2, 2, 1], None, gn.Sigmoid(), seed=SEED)
gn.Trainer(linear, loss, gn.GradientDescent(0.5), batch_size=None).fit(*clouds, 500)
end, halfway = [gn.evaluate(towards_twin(linear, share), loss, *clouds).loss for share in (0, 0.5)]
print(f"A linear network has loss {end:.4f}, and {halfway:.4f} half way to its twin.")

# %%
# The answer
# ----------
# The loss is not convex. It has many valleys with hills between them, and flats on which descent
# all but stops. Where a run ends depends on where it starts. But getting stuck is mostly a trouble
# of networks that are only just large enough: spare units give spare ways down. The last panel is
# a slice of the landscape along two random directions, drawn as Li and others (2018) propose.

figure, (left, middle, right) = gn.plot.panels(3, size=(4.8, 4.0))
gn.plot.learning_curves({f"{w} units": runs[w] for w in WIDTHS}, log=False, ax=left)
left.set_title("A line for each start")
middle.plot(shares, line, lw=2)
middle.set(title="From a network to its twin", xlabel="share of the way", ylabel="loss")
gn.plot.loss_landscape(best, x, y, loss, reach=2, steps=41, ax=right)
plt.show()

# %%
# Try this
# --------
# - Set ``ACTIVATION = gn.ReLU()``. Is getting stuck now the exception or the rule?
# - Set ``EPOCHS = 5000``. Were the stuck runs only slow?
