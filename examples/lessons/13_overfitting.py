"""
13. How long should we train?
=============================

What counts is how a network does on rows that it has never seen. Given few rows and many weights,
it can learn the noise in its training rows by heart. That is *overfitting*. How do we notice it,
and what helps?
"""

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
TRIALS = 4  # Each has new rows and new starting weights.
ROWS = 80  # For training.
EPOCHS = 500
DECAY = 0.02
DROPOUT = 0.5

loss = gn.CrossEntropy()

# %%
# Three sets of rows
# ------------------
# *Training* rows set the weights. *Validation* rows guide our choices, such as when to stop.
# *Test* rows are used for nothing but the final score. The data is two noisy moons, with eight
# more columns that mean nothing. For data of your own, ``gn.split`` makes the three parts.


def make_rows(count, rng):
    x, y = gn.datasets.moons(count, noise=0.3, seed=rng)
    return np.hstack([x, rng.normal(0, 0.5, (count, 8))]), y


# %%
# Three cures, and one way to make it worse
# -----------------------------------------
# *Early stopping* goes back to the epoch with the lowest validation loss. *Weight decay* pulls
# every weight towards 0, so that only useful ones stay large. *Dropout* switches off random units
# in each step, so that none can be relied on. Small starting weights are a mild cure that we have
# been using all along, so try large ones too.


def train(seed, patience=None, decay=0.0, dropout=0.0, scale=1):
    rng = np.random.default_rng(seed)
    training, validation, test = [make_rows(count, rng) for count in (ROWS, 100, 2000)]

    net = gn.mlp([10, 32, 32, 1], gn.ReLU(), gn.Sigmoid(), seed=seed)
    for layer in net[::2]:
        layer.weights *= scale
    if dropout:
        net = gn.Sequential(*net[:2], gn.Dropout(dropout), *net[2:4], gn.Dropout(dropout), *net[4:])

    trainer = gn.Trainer(net, loss, gn.GradientDescent(0.2), None, weight_decay=decay, seed=seed)
    history = trainer.fit(*training, EPOCHS, validation=validation, patience=patience)
    return history, [gn.evaluate(net, loss, *training).accuracy, *gn.evaluate(net, loss, *test)]


methods = {
    "plain": {},
    "early stopping": {"patience": 50},
    "weight decay": {"decay": DECAY},
    "dropout": {"dropout": DROPOUT},
    "large start": {"scale": 10},
}
histories, scores, helped = {}, {}, {}
print("                 training       test       test   lower test loss")
print("(medians)        accuracy   accuracy       loss   than plain")
for name, settings in methods.items():
    trials = [train(seed, **settings) for seed in range(SEED, SEED + TRIALS)]
    histories[name], scores[name] = trials[0][0], np.array([score for _, score in trials])
    helped[name] = sum(scores[name][:, 1] < scores["plain"][:, 1])
    seen, test_loss, unseen = np.median(scores[name], axis=0)
    verdict = f"   in {helped[name]} of {TRIALS} trials" if settings else ""
    print(f"{name:<16} {seen:8.3f} {unseen:10.3f} {test_loss:10.3f}{verdict}")

best = histories["plain"].best
print(f"In the first plain run, validation was best at epoch {best.number} of {EPOCHS}.")

# %%
# The answer
# ----------
# Train until the validation loss stops falling. The training loss cannot tell you when that is,
# since it goes on down. Overfitting shows in the loss far more than in the accuracy: the network
# is not wrong much more often, but it is surer when it is wrong. Early stopping and decay help
# dependably here, and dropout helps less. On other data the order can differ, so let the
# validation rows choose.

figure, (left, middle, right) = gn.plot.panels(3, size=(4.4, 4.0))
gn.plot.learning_curves(histories["plain"], log=False, ax=left).set_title("Plain")
gn.plot.learning_curves(histories["weight decay"], ax=middle).set_title("With weight decay")
middle.set_ylim(left.get_ylim())
for name in methods:
    right.plot(scores[name][:, 1], [name] * TRIALS, "o", alpha=0.7)
right.set(title="A dot for each trial", xlabel="test loss", xlim=(0, None))
right.invert_yaxis()
plt.show()

# %%
# Try this
# --------
# - Set ``ROWS = 400``. How does more data compare with the three cures?
# - Set ``DECAY = 0.2``. Too much of a cure gives *underfitting*. Which column shows it?
