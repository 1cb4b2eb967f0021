"""
8. How does a network find out what to change?
==============================================

To learn, a network needs the *gradient*: how much the loss C changes with each weight and bias.
We could nudge each one in turn and measure. Backpropagation claims to get them all at once, from
the chain rule. Is it exact, and how much work does it save?
"""

from timeit import repeat

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
ACTIVATION = gn.Tanh()
BIAS = 0.0  # Where every bias starts.
NUDGE = 1e-5
WIDTHS = [4, 12, 36]

loss = gn.CrossEntropy()
x, y = gn.datasets.moons(32, seed=SEED)

# %%
# The chain rule, by hand
# -----------------------
# Take one hidden layer h and a sigmoid output a. The output's error is δ₂ = a − y. It goes back
# through the same weights that carried h forward, and is scaled by the slope of tanh, 1 − h². A
# weight's gradient is its input times the δ of its unit, averaged over the rows.

small = gn.mlp([2, 3, 1], gn.Tanh(), gn.Sigmoid(), seed=SEED)
h, a = small[:2](x), small(x)

delta2 = a - y[:, None]
delta1 = delta2 @ small[2].weights.T * (1 - h**2)
by_hand = {
    0: {"weights": x.T @ delta1 / len(x), "biases": delta1.mean(axis=0)},
    2: {"weights": h.T @ delta2 / len(x), "biases": delta2.mean(axis=0)},
}

records = gn.backprop(small, loss, x, y).layers
hand_gap = max(
    np.abs(gradient - records[index].gradients[name]).max()
    for index, gradients in by_hand.items()
    for name, gradient in gradients.items()
)
print(f"The gradients by hand and by gn.backprop differ by at most {hand_gap:.0e}.")

# %%
# Against nudging
# ---------------
# Move one number up a little and down a little, and divide the change in the loss by the
# distance. That needs no calculus, but it takes two forward passes for every parameter.


def by_nudging(net):
    slopes = []
    for array in [array for layer in net for array in layer.parameters.values()]:
        for place in np.ndindex(array.shape):
            kept = array[place]
            array[place] = kept + NUDGE
            above = loss(net(x), y)
            array[place] = kept - NUDGE
            below = loss(net(x), y)
            array[place] = kept
            slopes.append((above - below) / (2 * NUDGE))
    return np.array(slopes)


def by_backprop(net):
    records = gn.backprop(net, loss, x, y).layers
    return np.concatenate([g.ravel() for record in records for g in record.gradients.values()])


def seconds(method, net, tries):
    return min(repeat(lambda: method(net), number=1, repeat=tries))


def network(width, seed):
    return gn.mlp([2, width, width, 1], ACTIVATION, gn.Sigmoid(), bias=BIAS, seed=seed)


nets = [network(WIDTHS[0], seed) for seed in range(SEED, SEED + 10)]
gaps = np.array([np.abs(by_nudging(net) - by_backprop(net)).max() for net in nets])
print(f"Nudging agrees with backprop to within 1e-8 in {sum(gaps < 1e-8)} of {len(nets)} networks.")
print(f"The largest difference is {gaps.max():.0e}.")

# %%
# The cost
# --------
# These are timings, so yours will differ.

sizes, times = [], []
print("\nThe time for one gradient, against backprop:")
for width in WIDTHS:
    net = network(width, SEED)
    slow, fast = seconds(by_nudging, net, tries=1), seconds(by_backprop, net, tries=10)
    sizes.append(len(by_backprop(net)))
    times.append([slow, fast])
    print(f"With {sizes[-1]:>5,} parameters, nudging took {slow / fast:,.0f} times as long.")

# %%
# Using the gradient
# ------------------
# The gradient g points uphill, so *gradient descent* subtracts η g from the parameters, for a
# small learning rate η. If the slope holds over that step, the loss falls by η ‖g‖².

rate = 0.01
before, promised = loss(small(x), y), rate * np.sum(by_backprop(small) ** 2)
for record in records:
    for name, array in record.layer.parameters.items():
        array -= rate * record.gradients[name]
fall = before - loss(small(x), y)
print(f"\nOne step should lower the loss by {promised:.6f}. It fell by {fall:.6f}.")

# %%
# The answer
# ----------
# Backpropagation gives the same gradient as nudging, from one pass forward and one pass back,
# however many parameters there are. It saves the work by computing each layer's δ once, and
# reusing it for all the layers below. The two disagree only at a kink, such as ReLU's at z = 0,
# where there is no one slope. Backpropagation takes the slope from the left, which does no harm.

figure, (left, right) = gn.plot.panels(2, size=(6.0, 4.6))
shown = gn.mlp([2, 3, 1], gn.Tanh(), gn.Sigmoid(), seed=SEED)
gn.plot.network(shown, x[0], y[0], loss, ax=left).set_title("One row's δ, passed back")
right.loglog(sizes, times, "o-", label=["nudging", "backpropagation"])
right.set(title="The cost of one gradient", xlabel="parameters", ylabel="seconds")
right.legend()
plt.show()

# %%
# Try this
# --------
# - Set ``ACTIVATION = gn.ReLU()``. If a row switches off a whole layer, the next layer's z is its
#   bias, exactly 0. How many networks disagree? Now set ``BIAS = 0.1``.
# - Set ``NUDGE`` to ``0.1``, and then to ``1e-12``. Why is each worse?
# - Print ``gn.explain(small, x[0], y[0], loss)`` for every sum of one backward pass, and
#   ``gn.check_gradients(small, loss, x, y)`` for the nudging test, ready made.
