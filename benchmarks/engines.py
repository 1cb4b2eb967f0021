"""One job, done by each library in the way that a skilled user of it would write it.

An engine imports what it needs, and returns the function to time. That function builds a
network and trains it on (x, y), and returns a function that classifies rows.
"""

import os
import warnings

import numpy as np


def glassnet(job, dtype):
    import glassnet as gn

    activation = {"tanh": gn.Tanh, "relu": gn.ReLU, "sigmoid": gn.Sigmoid}[job.activation]
    optimizer = {"sgd": gn.GradientDescent, "adam": gn.Adam}[job.optimizer]

    def train(x, y, seed):
        layers = [layer for shape in job.shapes for layer in (gn.Dense(*shape), activation())]
        net = gn.Sequential(*layers[:-1], gn.Softmax(), seed=seed, dtype=dtype)
        trainer = gn.Trainer(net, gn.CrossEntropy(), optimizer(job.rate), job.batch, seed=seed)
        trainer.fit(x, y, job.epochs, progress=False)
        return net.classify

    return train


def sklearn(job, dtype):
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    warnings.simplefilter("ignore", ConvergenceWarning)

    def train(x, y, seed):
        model = MLPClassifier(
            job.sizes[1:-1],
            "logistic" if job.activation == "sigmoid" else job.activation,
            solver=job.optimizer,
            alpha=0,
            momentum=0,
            nesterovs_momentum=False,
            batch_size=job.batch,
            learning_rate_init=job.rate,
            max_iter=job.epochs,
            n_iter_no_change=job.epochs,
            random_state=seed,
        )
        return model.fit(x, y).predict

    return train


def pytorch(job, dtype):
    """Tensors indexed directly, with no DataLoader, and the fused optimizers."""
    import torch
    from torch import nn

    torch.set_default_dtype(getattr(torch, dtype))
    activation = {"tanh": nn.Tanh, "relu": nn.ReLU, "sigmoid": nn.Sigmoid}[job.activation]
    optimizer_class = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[job.optimizer]

    def train(x, y, seed):
        torch.manual_seed(seed)
        x, y = torch.from_numpy(x), torch.from_numpy(y)
        layers = [layer for shape in job.shapes for layer in (nn.Linear(*shape), activation())]
        net = nn.Sequential(*layers[:-1])
        optimizer = optimizer_class(net.parameters(), lr=job.rate, fused=True)
        for _ in range(job.epochs):
            for rows in torch.randperm(len(x)).split(job.batch):
                optimizer.zero_grad()
                outputs = net(x.index_select(0, rows))
                nn.functional.cross_entropy(outputs, y.index_select(0, rows)).backward()
                optimizer.step()

        @torch.inference_mode()
        def classify(rows):
            return net(torch.from_numpy(rows)).argmax(1).numpy()

        return classify

    return train


def keras(job, dtype):
    """On its JAX backend, compiled."""
    os.environ["KERAS_BACKEND"] = "jax"
    import jax
    import keras

    jax.config.update("jax_enable_x64", dtype == "float64")
    keras.config.set_floatx(dtype)
    keras.config.set_dtype_policy(dtype)
    optimizer = {"sgd": keras.optimizers.SGD, "adam": keras.optimizers.Adam}[job.optimizer]

    def train(x, y, seed):
        keras.utils.set_random_seed(seed)
        hidden = [keras.layers.Dense(size, job.activation) for size in job.sizes[1:-1]]
        net = keras.Sequential(
            [keras.Input(job.sizes[:1]), *hidden, keras.layers.Dense(job.sizes[-1])]
        )
        net.compile(
            optimizer(job.rate),
            keras.losses.SparseCategoricalCrossentropy(from_logits=True),
            steps_per_execution=min(32, len(x) // job.batch),
            jit_compile=True,
        )
        net.fit(x, y, batch_size=job.batch, epochs=job.epochs, verbose=0)
        return lambda rows: np.asarray(net(rows)).argmax(1)

    return train


def jax_compiled(job, dtype):
    """The whole run as one `scan`, compiled by the warm-up. It drops a short last batch."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", dtype == "float64")
    activation = {"tanh": jnp.tanh, "relu": jax.nn.relu, "sigmoid": jax.nn.sigmoid}[job.activation]
    tree = jax.tree.map

    def logits(layers, x):
        for w, b in layers[:-1]:
            x = activation(x @ w + b)
        return x @ layers[-1][0] + layers[-1][1]

    def loss(layers, x, y):
        ln_a = jax.nn.log_softmax(logits(layers, x))
        return -jnp.take_along_axis(ln_a, y[:, None], axis=1).mean()

    @jax.jit
    def run(layers, x, y, order):
        def step(state, rows):
            layers, m, v, t = state
            g = jax.grad(loss)(layers, x[rows], y[rows])
            if job.optimizer == "adam":
                m = tree(lambda m, g: 0.9 * m + 0.1 * g, m, g)
                v = tree(lambda v, g: 0.999 * v + 0.001 * g * g, v, g)
                c1, c2 = 1 - 0.9**t, 1 - 0.999**t
                g = tree(lambda m, v: m / c1 / (jnp.sqrt(v / c2) + 1e-8), m, v)
            return (tree(lambda w, g: w - job.rate * g, layers, g), m, v, t + 1), None

        zeros = tree(jnp.zeros_like, layers)
        return jax.lax.scan(step, (layers, zeros, zeros, jnp.ones((), dtype)), order)[0][0]

    def train(x, y, seed):
        rng = np.random.default_rng(seed)
        layers = [
            ((rng.uniform(-1, 1, (m, k)) / m**0.5).astype(dtype), np.zeros(k, dtype))
            for m, k in job.shapes
        ]
        order = rng.permuted(np.tile(np.arange(len(x)), (job.epochs, 1)), axis=1)
        order = order[:, : len(x) // job.batch * job.batch].reshape(-1, job.batch)
        layers = jax.block_until_ready(run(layers, x, y, order))
        return lambda rows: np.asarray(logits(layers, rows)).argmax(1)

    return train


def jax(job, dtype):
    """The same, compiled afresh each time, as in a script that is run once."""
    return lambda x, y, seed: jax_compiled(job, dtype)(x, y, seed)


def products(job, dtype):
    """The floor for NumPy: the same matrix products into ready arrays, and nothing else."""
    rng = np.random.default_rng(0)
    weights = [rng.random(shape, dtype) for shape in job.shapes]
    gradients = [np.empty_like(w) for w in weights]
    values = [rng.random((job.batch, size), dtype) for size in job.sizes]
    results = [np.empty_like(v) for v in values]

    def train(x, y, seed):
        for _ in range(job.epochs):
            for start in range(0, len(x) - job.batch + 1, job.batch):
                values[0] = x[start : start + job.batch]
                for i, w in enumerate(weights):
                    values[i].dot(w, results[i + 1])
                    values[i].T.dot(values[i + 1], gradients[i])
                    if i:
                        values[i + 1].dot(w.T, results[i])

    return train


ENGINES = {
    engine.__name__: engine
    for engine in (glassnet, sklearn, pytorch, keras, jax, jax_compiled, products)
}
PEERS = ("sklearn", "pytorch", "keras")
