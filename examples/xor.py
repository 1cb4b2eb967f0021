"""Teach a network XOR, which no single node can compute."""

import glassnet as gn

x = [[0, 0], [0, 1], [1, 0], [1, 1]]
y = [0, 1, 1, 0]

net = gn.Sequential(gn.Dense(2, 8), gn.Tanh(), gn.Dense(8, 1), gn.Sigmoid(), seed=0)
trainer = gn.Trainer(net, gn.CrossEntropy(), gn.GradientDescent(learning_rate=1.0), seed=0)
history = trainer.fit(x, y, epochs=500)

print(f"The loss fell from {history.loss[0]:.3f} to {history.loss[-1]:.3f}.\n")
print("x1  x2  output  class  target")
for row, target in zip(x, y, strict=True):
    print(f"{row[0]:2}  {row[1]:2}  {net(row)[0]:6.3f}  {net.classify(row):5}  {target:6}")
