"""The two examples that Graesser works by hand in "Introduction to Neural Networks"."""

import glassnet as gn

node = gn.Sequential(gn.Dense.from_weights([5, -3, 4, 0.75], biases=2), gn.Sigmoid())
x = [0.8, 0.5, 0.2, 0.5]
print("One node")
print("z =", node[:1](x))
print("a =", node(x).round(3))

net = gn.Sequential(
    gn.Dense.from_weights([[1, 1, -1], [-1, 1, 1]]),
    gn.Sigmoid(),
    gn.Dense.from_weights([[0.5], [0], [10]]),
    gn.Sigmoid(),
)
x = [3, -2]
print("\nA 2-3-1 network")
for layers, name in enumerate(["z1", "a1", "z2", "a2"], start=1):
    print(name, "=", net[:layers](x).round(3))
