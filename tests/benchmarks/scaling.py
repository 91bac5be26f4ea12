"""How time and memory grow when tall data get ten times the rows."""

import tracemalloc

from race import timed
from workloads import FOLDS, SHAPES, Workload

import riskmin as rm


def on(target, name, *arguments, **fixed):
    def call(data, **options):
        y = getattr(data, target)
        return getattr(rm, name)(data.X, y, *arguments, **fixed, **options)

    return call


CALLS = {
    "least_squares": on("y", "least_squares"),
    "ridge_loo": on("y", "ridge_cv", folds="loo"),
    "ridge_cv": on("y", "ridge_cv", folds=FOLDS),
    "lasso_path": on("y", "lasso_path"),
    "lasso_cv": on("y", "lasso_cv", folds=FOLDS),
    "least_absolute": on("heavy_tailed_y", "least_absolute"),
    "quantile": on("heavy_tailed_y", "quantile", 0.9),
    "huber": on("heavy_tailed_y", "huber"),
    "logistic": on("labels", "logistic", 1.0),
    "poisson": on("counts", "poisson", 1.0),
    "softmax": on("classes", "softmax", 1.0),
}


def peak_bytes(call):
    """Return the most that the call holds at once. NumPy reports its arrays."""
    tracemalloc.start()
    call()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def measure(call, data, repeats):
    seconds = min(timed(lambda: call(data))[0] for _ in range(repeats))
    return {
        "seconds": seconds,
        "memory": peak_bytes(lambda: call(data)) / data.X.nbytes,
    }


def scaling():
    tall, huge = Workload(*SHAPES["tall"]), Workload(*SHAPES["huge"])
    return {
        name: {"tall": measure(call, tall, 4), "huge": measure(call, huge, 2)}
        for name, call in CALLS.items()
    }
