"""
3. Why must activations be non-linear?
======================================

Take two networks with the same layers and the same starting weights, and leave the hidden
activations out of one. Both must tell an inner ring of points from an outer one. What are the
extra layers worth without an activation?
"""

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
STARTS = 5
HIDDEN = [8, 8]  # The units in each hidden layer.
ACTIVATION = gn.Tanh()
RATE = 0.5
EPOCHS = 700

loss = gn.CrossEntropy()
x, y = gn.datasets.rings(200, seed=SEED)
x_test, y_test = gn.datasets.rings(2000, seed=SEED + 1)

# %%
# With and without
# ----------------
# The score is the accuracy on test rows, which training never sees.


def train(activation, seed):
    net = gn.mlp([2, *HIDDEN, 1], activation, gn.Sigmoid(), seed=seed)
    gn.Trainer(net, loss, gn.GradientDescent(RATE), batch_size=None).fit(x, y, EPOCHS)
    return net


nets, accuracy = {}, {}
for name, activation in {"No activation": None, type(ACTIVATION).__name__: ACTIVATION}.items():
    nets[name] = [train(activation, SEED + start) for start in range(STARTS)]
    accuracy[name] = np.array([gn.evaluate(n, loss, x_test, y_test).accuracy for n in nets[name]])
    good = sum(accuracy[name] > 0.9)
    print(f"{name}: test accuracy {np.median(accuracy[name]):.2f} (median)", end=", ")
    print(f"over 0.9 from {good} of {STARTS} starts.")

# %%
# Many layers, one matrix
# -----------------------
# Two dense layers in a row compute (x W₁ + b₁) W₂ + b₂, which is x (W₁ W₂) + (b₁ W₂ + b₂). That
# is one dense layer. Go on multiplying, and the whole stack folds into a single node.

linear = nets["No activation"][0]
w, b = np.eye(2), np.zeros(2)
for layer in linear[:-1]:
    w, b = w @ layer.weights, b @ layer.weights + layer.biases
node = gn.Sequential(gn.Dense.from_weights(w, b), gn.Sigmoid())

gap = np.abs(node(x_test) - linear(x_test)).max()
print(f"One node gives the outputs of all {len(HIDDEN) + 1} linear layers to within {gap:.0e}.")

# %%
# Could a better line do it?
# --------------------------
# Training lowers the loss, which is not quite the same as raising the accuracy. So give the
# straight line every chance: try lines in all directions and places, on the test rows themselves.

best_line = 0
for angle in np.linspace(0, 2 * np.pi, 72):
    along = x_test @ [np.cos(angle), np.sin(angle)]
    for cut in np.linspace(0, along.max(), 30):
        best_line = max(best_line, np.mean((along > cut) == y_test))
print(f"The best straight line that was found has accuracy {best_line:.2f}.")

# %%
# The answer
# ----------
# Without a non-linear activation, depth adds nothing: the network is one node, and its boundary
# is a straight line. The sigmoid at the end does not help, since it only rescales the last sum.
# It is the hidden activations that let the boundary bend.

figure, axes = gn.plot.panels(2)
for ax, name in zip(axes, nets, strict=True):
    gn.plot.decision_boundary(nets[name][0], x, y, ax=ax).set_title(name)
plt.show()

# %%
# Try this
# --------
# - Set ``HIDDEN = [32, 32, 32]``. Does size rescue the linear network?
# - Set ``ACTIVATION = gn.ReLU()``, which is just two straight pieces. Is one bend enough? What
#   shape is the boundary now?
