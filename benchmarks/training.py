"""Time training in glassnet beside its peers, and print the ratios.

    python benchmarks/training.py --folder /usr/share/datasets/fashion-mnist

Each engine has a process of its own, so none inherits another's threads. After a warm-up
they take turns, round by round, and a ratio compares two times from the same round.
"""

import argparse
import json
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from engines import ENGINES, PEERS
from workloads import WORKLOADS, load

NEEDS = {"pytorch": "torch", "jax_compiled": "jax", "products": "numpy"}
INSTALLED = [engine for engine in ENGINES if find_spec(NEEDS.get(engine, engine))]


@cache
def prepared(engine, workload, dtype):
    return ENGINES[engine](WORKLOADS[workload], dtype)


def time_once(workload, dtype, folder, engine, seed):
    """Return the seconds from building the network to the end of training, and its accuracy."""
    x, y = load(WORKLOADS[workload].data, dtype, folder)
    train = prepared(engine, workload, dtype)
    start = time.perf_counter()
    classify = train(x, y, seed)
    seconds = time.perf_counter() - start
    return seconds, float(np.mean(classify(x[:10_000]) == y[:10_000])) if classify else None


@contextmanager
def workers_for(engines):
    with ExitStack() as stack:
        yield {
            engine: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for engine in dict.fromkeys(["glassnet", *engines])
        }


def measure(workers, task, rounds):
    """Return each engine's (seconds, accuracy) for each round, leaving out the warm-up."""
    results = {engine: [] for engine in workers}
    for seed in range(rounds + 1):
        for engine, worker in workers.items():
            results[engine].append(worker.submit(task, engine, seed).result())
            time.sleep(0.2)  # Idle threads spin for a moment before they give up their core.
    return {engine: runs[1:] for engine, runs in results.items()}


def report(title, results):
    seconds = {engine: np.array([run[0] for run in runs]) for engine, runs in results.items()}
    if peers := [engine for engine in PEERS if engine in seconds]:
        seconds["fastest peer"] = seconds[min(peers, key=lambda peer: np.median(seconds[peer]))]
    print(f"\n{title:<26}{'seconds':>10}{'accuracy':>10}   time / glassnet's: median (range)")
    for engine, times in seconds.items():
        ratios = times / seconds["glassnet"]
        scores = [run[1] for run in results.get(engine, []) if run[1] is not None]
        accuracy = f"{np.median(scores):.3f}" if scores else ""
        ratio = f"{np.median(ratios):.2f} ({ratios.min():.2f} to {ratios.max():.2f})"
        print(f"  {engine:<24}{np.median(times):>10.3g}{accuracy:>10}   {ratio}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--engines", nargs="+", choices=INSTALLED, default=INSTALLED)
    dtypes = ["float32", "float64"]
    parser.add_argument("--dtypes", nargs="+", choices=dtypes, default=dtypes)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--folder", help="holds Fashion-MNIST; without it, that is downloaded")
    parser.add_argument("--save", type=Path, help="write every time and accuracy to this JSON file")
    args = parser.parse_args()
    if missing := [engine for engine in ENGINES if engine not in INSTALLED]:
        print(f'Not installed: {", ".join(missing)}. To add them: pip install ".[peers]"')

    results = {}
    for dtype in args.dtypes:
        with workers_for(args.engines) as workers:
            for workload in args.workloads:
                title = f"{workload}, {dtype}"
                task = partial(time_once, workload, dtype, args.folder)
                results[title] = measure(workers, task, args.rounds)
                report(title, results[title])
    if args.save:
        args.save.write_text(json.dumps(results), encoding="utf-8")


if __name__ == "__main__":
    main()
