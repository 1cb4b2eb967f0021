"""The network and its training.

The maths is in six files. Read them in this order:

    layers -> activations -> losses -> passes -> optimizers -> training

The other files, and everything in `checks/`, keep the bookkeeping out of those six.
"""
