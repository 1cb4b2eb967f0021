"""
9. How large should each step be?
=================================

Gradient descent steps downhill by the gradient times the *learning rate*. The gradient describes
only the spot where we stand, so a long step is a gamble. What happens when the rate is too small
or too large? And should each step look at all the rows?
"""

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
STARTS = 4
RATES = [0.001, 0.1, 1, 100]
MOMENTUM = 0.0  # The share of the last step that carries over into the next.
BATCH_SIZES = [200, 32, 8]

loss = gn.CrossEntropy()
x, y = gn.datasets.moons(200, noise=0.3, seed=SEED)


def train(rate, batch_size, epochs):
    """Return the history and the final loss from each start."""
    histories, finals = [], []
    for seed in range(SEED, SEED + STARTS):
        net = gn.mlp([2, 16, 1], gn.Tanh(), gn.Sigmoid(), seed=seed)
        trainer = gn.Trainer(net, loss, gn.GradientDescent(rate, MOMENTUM), batch_size, seed=seed)
        histories.append(trainer.fit(x, y, epochs))
        finals.append(gn.evaluate(net, loss, x, y).loss)
    return histories, np.array(finals)


def rises(history):
    """Return the share of the epochs in which the loss went up."""
    return np.mean(np.diff(history.loss) > 0)


# %%
# The rate
# --------
# An *epoch* is one pass through all the rows. Here each epoch is one step.

by_rate, rate_loss, rate_rises = {}, {}, {}
print("  rate   final loss   epochs in which it rose   (medians)")
for rate in RATES:
    by_rate[rate], rate_loss[rate] = train(rate, None, 400)
    rate_rises[rate] = np.median([rises(history) for history in by_rate[rate]])
    print(f"{rate:6} {np.median(rate_loss[rate]):12.3f} {rate_rises[rate]:25.0%}")

# %%
# The batch
# ---------
# A few rows give a rough gradient for a fraction of the work, so an epoch can take many steps.
# To be fair to the full batch, also give it as many steps as the smallest batch took.

by_batch, batch_loss = {}, {}
print("\nAt one rate, by batch size:")
for size in BATCH_SIZES:
    by_batch[size], batch_loss[size] = train(0.5, size, 20)
    steps = 20 * int(np.ceil(len(x) / size))
    print(f"Batches of {size:>3}: {steps:>3} steps, median loss {np.median(batch_loss[size]):.3f}")
_, equal_steps = train(0.5, None, steps)
print(f"All the rows:   {steps:>3} steps, median loss {np.median(equal_steps):.3f}")

# %%
# A falling rate
# --------------
# Rough gradients keep the weights jittering around the bottom. A *schedule* starts with long
# steps, to travel, and ends with short ones, to settle. That helps only if the travelling is
# mostly done by then. This one drops to a tenth for the last quarter of the run.

constant, constant_loss = train(3, 8, 40)
falling, falling_loss = train(gn.StepDecay(3, factor=0.1, every=30), 8, 40)
print(f"\nMedian loss: constant rate {np.median(constant_loss):.3f}", end=", ")
print(f"falling rate {np.median(falling_loss):.3f}.")
print(f"The falling rate ended lower from {sum(falling_loss < constant_loss)} of {STARTS} starts.")

# %%
# The answer
# ----------
# Too small a rate crawls, and far too large a rate throws the loss about. What lies between depends
# on the task: this small one likes a rate above the range that Graesser calls typical, and can
# even stand some jumping. So search by factors of ten, and lower the rate towards the end. Small
# batches get further in an epoch because they take more steps, not because the steps are better.

figure, (left, middle, right) = gn.plot.panels(3, size=(4.8, 4.0))
gn.plot.learning_curves({rate: by_rate[rate][0] for rate in RATES}, log=True, ax=left)
left.set_title("By learning rate, from one start")
gn.plot.learning_curves(by_batch, ax=middle).set_title("By batch size")
gn.plot.learning_curves({"constant": constant, "falling": falling}, ax=right)
right.set_title("By schedule")
plt.show()

# %%
# Try this
# --------
# - Set ``RATES = [1, 3, 10, 30]``. Where does the jumping start, and where does it do harm?
# - Set ``MOMENTUM = 0.9``. Which rates does it help?
