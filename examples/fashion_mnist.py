"""Tell ten kinds of clothes apart, from 28 × 28 grey pictures.

    python examples/fashion_mnist.py [FOLDER]

FOLDER holds Fashion-MNIST's four files. Without it they are downloaded, once (30 MB).
The settings were chosen on validation rows. The test rows are used once, at the very end.
"""

import sys

import glassnet as gn

EPOCHS = 20

try:
    (x, y), (x_test, y_test) = gn.datasets.fashion_mnist(*sys.argv[1:2])
except (OSError, ValueError) as error:
    sys.exit(str(error))
(x, y), (x_validation, y_validation) = gn.split(x, y, validation=0.05, test=0, seed=0)
mean = x.mean(axis=0)  # Inputs that are centred on 0 train faster.

net = gn.Sequential(
    gn.Dropout(0.1),
    gn.Dense(784, 256, init="he"),
    gn.ReLU(),
    gn.Dropout(0.1),
    gn.Dense(256, 128, init="he"),
    gn.ReLU(),
    gn.Dense(128, 10),
    gn.Softmax(),
    seed=0,
    dtype="float32",
)
print(net, end="\n\n")

loss, optimizer = gn.CrossEntropy(), gn.Adam(gn.CosineDecay(0.003, EPOCHS))
trainer = gn.Trainer(net, loss, optimizer, batch_size=256, seed=0)
validation = x_validation - mean, y_validation
trainer.fit(x - mean, y, EPOCHS, validation, callback=print, progress=False)

print(f"\nTest accuracy: {gn.evaluate(net, loss, x_test - mean, y_test).accuracy:.4f}")
