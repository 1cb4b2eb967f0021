"""
1. What does one node compute?
==============================

A node multiplies each input by a weight, adds up the products and a bias, and passes that sum z
through an activation. With the sigmoid σ(z) = 1 / (1 + e⁻ᶻ), its output is a = σ(x · w + b).
Statisticians know this formula as logistic regression. Does training a node really find their
answer?
"""

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
NOISE = 1.0  # How widely each class is spread.
RATE = 1.0
EPOCHS = 2000

# %%
# One node, by hand
# -----------------
# The numbers are those of Graesser's first example. The bias is nothing special: it is the weight
# of one more input, which is always 1.


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


inputs, w, b = np.array([0.8, 0.5, 0.2, 0.5]), np.array([5, -3, 4, 0.75]), 2
node = gn.Sequential(gn.Dense.from_weights(w, b), gn.Sigmoid())

outputs = {
    "by hand": sigmoid(inputs @ w + b),
    "with the bias as a weight": sigmoid(np.append(1, inputs) @ np.append(b, w)),
    "by glassnet": node(inputs)[0],
}
print(f"One node sums to z = {inputs @ w + b:.3f}. Its output is")
for way, a in outputs.items():
    print(f"  {a:.3f} {way}")

# %%
# Nodes in layers
# ---------------
# A layer is several nodes that read the same inputs. Each node's weights are one column of a
# matrix W, so a layer has inputs × nodes weights. The *forward pass* hands each layer's outputs
# to the next. Here is Graesser's second example, in which every bias is 0.

example = np.array([3, -2])
w1, w2 = np.array([[1, 1, -1], [-1, 1, 1]]), np.array([[0.5], [0], [10]])
net = gn.Sequential(
    gn.Dense.from_weights(w1), gn.Sigmoid(), gn.Dense.from_weights(w2), gn.Sigmoid()
)

hidden = sigmoid(example @ w1)
print(f"\nThe 2-3-1 network has the hidden values {hidden.round(3)}. Its output is")
print(f"  {sigmoid(hidden @ w2)[0]:.3f} by hand")
print(f"  {net(example)[0]:.3f} by glassnet")

# %%
# A node that learns
# ------------------
# Train one node to tell two clouds of points apart. Training lowers a *loss*, which measures the
# mistakes, by many small steps; lessons 7 to 9 explain how. Then fit logistic regression to the
# same points as statisticians do, by Newton's method, which uses none of glassnet's code.

x, y = gn.datasets.blobs(200, NOISE, seed=SEED)
learner = gn.Sequential(gn.Dense(2, 1), gn.Sigmoid(), seed=SEED)
gn.Trainer(learner, gn.CrossEntropy(), gn.GradientDescent(RATE), batch_size=None).fit(x, y, EPOCHS)
learned = np.append(learner[0].biases, learner[0].weights)

with_ones = np.column_stack([np.ones(len(x)), x])
fitted = np.zeros(3)
for _ in range(12):
    p = sigmoid(with_ones @ fitted)
    curvature = with_ones.T * (p * (1 - p)) @ with_ones
    fitted -= np.linalg.pinv(curvature) @ with_ones.T @ (p - y)

gap = np.abs(learned - fitted).max()
print("\n                         bias       w1       w2")
print("the trained node     {:8.4f} {:8.4f} {:8.4f}".format(*learned))
print("logistic regression  {:8.4f} {:8.4f} {:8.4f}".format(*fitted))
print(f"They differ by at most {gap:.1e}.")

# %%
# The answer
# ----------
# A sigmoid node that is trained with the cross-entropy loss *is* logistic regression. Its output
# is ½ where z = 0, so it parts the classes along a straight line. The two fits agree only if the
# classes overlap. If a line parts them cleanly, larger weights always lower the loss, and there
# is no best fit to agree on.

figure, (left, right) = gn.plot.panels(2, size=(6.0, 4.6))
gn.plot.network(net, example, ax=left).set_title("A forward pass")
gn.plot.decision_boundary(learner, x, y, ax=right).set_title("One trained node")
plt.show()

# %%
# Try this
# --------
# - Set ``NOISE = 0.2``, so that the clouds do not touch. Do the fits still agree? Raise
#   ``EPOCHS``, and watch the node's weights.
# - Add ``print(gn.explain(net, example))`` to see every sum of the forward pass.
