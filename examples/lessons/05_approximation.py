"""
5. Can one hidden layer fit any function?
=========================================

The universal approximation theorem says that one hidden layer, if it is wide enough, can come as
close as you like to any continuous function on a bounded range. The activation may be almost
anything but a polynomial. How many units is "enough" for a sine wave, and does the small print
matter?
"""

import matplotlib.pyplot as plt
import numpy as np

import glassnet as gn

SEED = 0
STARTS = 3
WIDTHS = [1, 3, 16]  # Hidden units.
WAVES = 2  # How many fit between x = -1 and x = 1.
EPOCHS = 1500
OPTIMIZER = gn.Adam
BIAS = 0.5  # The first biases. At 0, every unit would start with its step at x = 0.


def wave(x):
    return np.sin(WAVES * np.pi * x)


x, y = gn.datasets.curve(60, noise=0, function=wave)
inside, outside = np.linspace(-1, 1, 500)[:, None], np.linspace(1, 2, 500)[:, None]

# %%
# Wider and wider
# ---------------
# This is *regression*: the target is an amount, so the output has no activation and the loss is
# quadratic. The error is the root of the mean squared miss. It is measured between the training
# points, and then beyond them. The last network has a polynomial activation, z². Like any new
# activation, it takes only a function and its derivative.


class Square(gn.Activation):
    def function(self, z):
        return z**2

    def derivative(self, z, a):
        return 2 * z


def train(width, activation, seed):
    net = gn.mlp([1, width, 1], activation, bias=BIAS, seed=seed)
    optimizer = OPTIMIZER(gn.CosineDecay(0.05, EPOCHS))
    gn.Trainer(net, gn.Quadratic(), optimizer, batch_size=None).fit(x, y, EPOCHS)
    return net


def error(net, x):
    return np.sqrt(np.mean((net(x) - wave(x)) ** 2))


designs = {f"{width} tanh": (width, gn.Tanh()) for width in WIDTHS}
designs[f"{WIDTHS[-1]} square"] = (WIDTHS[-1], Square())

nets, errors = {}, {}
print("hidden units   error in [-1, 1]   in [1, 2]   starts under 0.05 in [-1, 1]")
for name, design in designs.items():
    nets[name] = [train(*design, SEED + start) for start in range(STARTS)]
    errors[name] = np.array([[error(net, inside), error(net, outside)] for net in nets[name]])
    within, beyond = np.median(errors[name], axis=0)
    close = sum(errors[name][:, 0] < 0.05)
    print(f"{name:<14} {within:16.3f} {beyond:11.3f}   {close} of {STARTS}")
print(f"The errors are medians. Always answering 0 would miss by {np.std(wave(inside)):.3f}.")

# %%
# The answer
# ----------
# Each tanh unit adds one smooth step to the curve, and enough steps make a wave. So the width has
# to match how much the function wiggles. The small print is real. Beyond its data, where the
# wave is dotted, the network knows nothing. Squares add up to a parabola at best, however many
# there are. And the theorem says only that good weights exist, not that training will find them.

figure, axes = gn.plot.panels(len(nets), size=(4.6, 3.2))
for ax, name in zip(axes, nets, strict=True):
    gn.plot.regression_fit(nets[name][0], x, y, span=(-1, 2), ax=ax)
    ax.plot(outside, wave(outside), ":", color="grey")
    ax.set(title=f"Hidden units: {name}", ylim=(-2, 2.5))
plt.show()

# %%
# Try this
# --------
# - Set ``OPTIMIZER = gn.GradientDescent``. The good weights are still there. Does it find them?
# - Set ``WAVES = 1``. How few units are enough now?
