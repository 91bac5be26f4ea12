"""How much longer each fit takes when the rows have weights."""

from functools import partial

from race import interleave
from scaling import CALLS
from threadpoolctl import threadpool_limits
from workloads import SHAPES, Workload, draw_weights


def cost(call, data):
    calls = {
        "riskmin": partial(call, data),
        "weighted": partial(call, data, weights=draw_weights(data.n)),
    }
    with threadpool_limits(1):
        seconds = interleave(calls)
    return seconds["weighted"] / seconds["riskmin"]


def weight_costs():
    shapes = {shape: Workload(*SHAPES[shape]) for shape in ["small", "tall"]}
    return {
        name: {shape: cost(call, data) for shape, data in shapes.items()}
        for name, call in CALLS.items()
    }
