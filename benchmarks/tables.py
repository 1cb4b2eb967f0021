"""Compare the untuned Classifier and Regressor with scikit-learn's default MLP, on five tables.

    python benchmarks/tables.py

Both get the same folds and take turns, fold by fold. The MLP sits behind a StandardScaler.
The score is accuracy, or R² for diabetes, and the time covers fitting and scoring. That MLP
does not scale its targets, so a last line shows how it does on diabetes when they are scaled.
"""

import argparse
import time
import warnings

import numpy as np
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import glassnet as gn

TABLES = ["iris", "wine", "breast_cancer", "digits", "diabetes"]


def contenders(table, seed, scale_targets):
    """Return glassnet's model, scikit-learn's, and the folds."""
    if table != "diabetes":
        mlp = make_pipeline(StandardScaler(), MLPClassifier(random_state=seed))
        return gn.Classifier(seed=seed), mlp, StratifiedKFold(5, shuffle=True, random_state=seed)
    mlp = make_pipeline(StandardScaler(), MLPRegressor(random_state=seed))
    if scale_targets:
        mlp = TransformedTargetRegressor(mlp, transformer=StandardScaler())
    return gn.Regressor(seed=seed), mlp, KFold(5, shuffle=True, random_state=seed)


def compare(table, rounds, scale_targets=False):
    """Return both models' mean scores, and their seconds for one cross-validation."""
    x, y = getattr(datasets, f"load_{table}")(return_X_y=True)
    scores, seconds = ([], []), np.zeros(2)
    for seed in range(rounds):
        *models, folds = contenders(table, seed, scale_targets)
        for train, test in folds.split(x, y):
            for i, model in enumerate(models):
                start = time.perf_counter()
                scores[i].append(model.fit(x[train], y[train]).score(x[test], y[test]))
                seconds[i] += time.perf_counter() - start
    return np.mean(scores, axis=1), seconds / rounds


def show(name, scores, seconds):
    print(
        f"{name:<19}{scores[0]:>9.3f}{scores[1]:>9.3f}{scores[0] - scores[1]:>+8.3f}"
        f"{seconds[0]:>12.2f}{seconds[1]:>9.2f}{seconds[0] / seconds[1]:>7.2f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3, help="5-fold cross-validations to run")
    rounds = parser.parse_args().rounds
    warnings.simplefilter("ignore", ConvergenceWarning)

    print(f"{'score':>25}{'seconds':>31}")
    print(f"{'table':<20}glassnet  sklearn    lead    glassnet  sklearn  ratio")
    results = []
    for table in TABLES:
        results.append(compare(table, rounds))
        show(table, *results[-1])
    scores, seconds = zip(*results, strict=True)
    show("mean, total", np.mean(scores, axis=0), np.sum(seconds, axis=0))
    print()
    show("diabetes, y scaled", *compare("diabetes", rounds, scale_targets=True))


if __name__ == "__main__":
    main()
