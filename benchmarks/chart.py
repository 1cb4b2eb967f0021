"""Turn what `training.py --save FILE` wrote into the table and chart of docs/performance.md.

python benchmarks/chart.py FILE
"""

import json
import sys
from pathlib import Path

import numpy as np
from engines import PEERS

import glassnet as gn

NAMES = {
    "sklearn": "scikit-learn",
    "pytorch": "PyTorch",
    "keras": "Keras",
    "jax": "JAX",
    "jax_compiled": "JAX, compiled before",
    "products": "Products alone",
}


def column(runs, index):
    return np.array([run[index] for run in runs])


def ratios(engines, engine):
    return column(engines[engine], 0) / column(engines["glassnet"], 0)


def print_table(results):
    heads = ["Workload", "glassnet, s", "Fastest peer (range)", *NAMES.values(), "Accuracy (peers)"]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for title, engines in results.items():
        fastest = min((ratios(engines, peer) for peer in PEERS), key=np.median)
        scores = [np.median(column(engines[name], 1)) for name in ["glassnet", *PEERS]]
        cells = [
            title,
            f"{np.median(column(engines['glassnet'], 0)):.2f}",
            f"**{np.median(fastest):.2f}** ({fastest.min():.1f} to {fastest.max():.1f})",
            *(f"{np.median(ratios(engines, name)):.2f}" for name in NAMES),
            f"{scores[0]:.2f} ({min(scores[1:]):.2f} to {max(scores[1:]):.2f})",
        ]
        print("|", " | ".join(cells), "|")


def draw(results, path):
    figure, (ax,) = gn.plot.panels(1, size=(8, 4.8))
    rows = {title.split(",")[0]: runs for title, runs in results.items() if "float32" in title}
    for engine, color, marker in zip([*PEERS, "jax"], gn.plot.COLORS, "osD^", strict=False):
        medians = [np.median(ratios(engines, engine)) for engines in rows.values()]
        ax.plot(medians, list(rows), marker, color=color, label=NAMES[engine], alpha=0.85)
    ax.axvline(1, color="black", label="glassnet")
    ax.set(xscale="log", xlabel="training time, as a multiple of glassnet's (float32)")
    ax.set_xticks([1, 2, 3, 5, 10, 20], ["1", "2", "3", "5", "10", "20"])
    ax.minorticks_off()
    ax.invert_yaxis()
    ax.grid(color="0.9")
    ax.legend(loc="lower right")
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    results = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    print_table(results)
    draw(results, Path(__file__).parents[1] / "docs" / "images" / "performance.png")
