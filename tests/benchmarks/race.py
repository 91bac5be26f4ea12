"""Finding the fastest peer that reaches the optimum, and timing it beside riskmin."""

import math
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

LARGEST_GAP = 1e-6
TOLERANCES = tuple(10.0**-power for power in range(1, 15))
LONGEST_SECONDS = 30
AUDIT_SHARE = 0.5
# A call gets this many turns of a burst each, unless it uses up its seconds first.
ROUNDS, THREADED_ROUNDS, BURST_SECONDS, SECONDS_PER_CALL = 12, 3, 0.015, 1.0
# After its last call, a BLAS pool spins on the other cores for about this long.
SPIN_SECONDS = 0.11


@dataclass(frozen=True)
class Entry:
    """One way to do the job.

    An iterative one takes a tolerance, and is given the loosest that is accurate
    enough. If what `run` returns cannot be judged, `audit` shows the same solver's
    work in a form that can.
    """

    run: Callable
    iterative: bool = False
    audit: Callable | None = None

    @property
    def settings(self):
        return [(tol,) for tol in TOLERANCES] if self.iterative else [()]


@dataclass(frozen=True)
class Contest:
    """Our entry, the peers' with the most promising first, and how they are judged."""

    ours: Entry
    peers: dict[str, Entry]
    objective: Callable = lambda result: 1.0  # by default, equal work and no optimum


def race(contest):
    """Return every entry's record, and under each thread setting the rival's name."""
    entries = {"riskmin": contest.ours, **contest.peers}
    ours = contest.ours
    best = contest.objective((ours.audit or ours.run)(*ours.settings[:10][-1]))
    records, limit = {}, LONGEST_SECONDS
    for name, entry in entries.items():
        with threadpool_limits(1):
            record = records[name] = qualify(entry, contest.objective, best, limit)
        if name != "riskmin" and record["status"] == "timed":
            limit = min(limit, 2 * record["trial"] + 0.1)
    if records["riskmin"]["status"] != "timed":
        raise RuntimeError(f"riskmin did not qualify: {records['riskmin']}")

    finalists = {}
    for name, record in records.items():
        if record["status"] == "timed" and record["lead"] > LARGEST_GAP:
            raise RuntimeError(f"{name} beats riskmin's objective by {record['lead']}")
        if record["status"] == "timed":
            if name == "riskmin" or record["trial"] <= limit:
                finalists[name] = partial(entries[name].run, *record["setting"])
            else:
                record["status"] = "outrun"
    if len(finalists) < 2:
        raise RuntimeError(f"no peer qualified: {records}")

    with threadpool_limits(1):
        one = interleave(finalists)
    times = {"one": one, "default": _with_threads(finalists, one)}
    for threads, seconds in times.items():
        for name in seconds:
            records[name][threads] = seconds[name]
    rivals = {threads: _rival(seconds) for threads, seconds in times.items()}
    return {"entries": records, "rivals": rivals}


def _with_threads(calls, one):
    """Time the peers in order of speed, until threads could not save the next."""
    cores, seconds = len(os.sched_getaffinity(0)), {}
    for name in ["riskmin", *sorted(one.keys() - {"riskmin"}, key=one.get)]:
        if len(seconds) > 1 and one[name] > cores * seconds[_rival(seconds)]:
            break
        call = {name: calls[name]}
        seconds |= interleave(call, THREADED_ROUNDS, SPIN_SECONDS)
    return seconds


def _rival(seconds):
    return min(seconds.keys() - {"riskmin"}, key=seconds.get)


def qualify(entry, objective, best, limit):
    """Try an entry in a process of its own, which an alarm ends even inside C code."""
    context = multiprocessing.get_context("fork")
    records = context.SimpleQueue()
    child = context.Process(
        target=lambda: records.put(_try(entry, objective, best, limit))
    )
    child.start()
    child.join()
    if child.exitcode == -signal.SIGALRM:
        return {"status": "stopped", "limit": limit}
    if child.exitcode != 0:  # its traceback has been printed
        return {"status": "failed"}
    return records.get()


def _try(entry, objective, best, limit):
    for setting in entry.settings:
        # A path on all the rows is a fraction of the search that it stands for.
        allowed = limit * AUDIT_SHARE if entry.audit and entry.iterative else limit
        seconds, result = _limited(partial(entry.audit or entry.run, *setting), allowed)
        gaps = np.asarray(objective(result) / best - 1)
        if gaps.max() <= LARGEST_GAP:
            if entry.audit:
                seconds, _ = _limited(partial(entry.run, *setting), limit)
            gap, lead = float(gaps.max()), -float(gaps.min())
            found = {"setting": setting, "trial": seconds, "gap": gap, "lead": lead}
            return {"status": "timed", **found}
    return {"status": "inexact", "gap": float(gaps.max())}


def _limited(call, limit):
    signal.setitimer(signal.ITIMER_REAL, limit)
    outcome = timed(call)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return outcome


def timed(call):
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def interleave(calls, rounds=ROUNDS, pause=0.0):
    """Give the calls turns, and return the least time of each.

    After two rounds, a call that is clearly behind another peer's gets no more turns.
    """
    least, spent = dict.fromkeys(calls, math.inf), dict.fromkeys(calls, 0.0)
    for turn in range(rounds):
        pace = min((least[name] for name in calls if name != "riskmin"), default=0)
        for name, call in calls.items():
            behind = turn >= 2 and name != "riskmin" and least[name] > 1.5 * pace
            if behind or spent[name] > SECONDS_PER_CALL:
                continue
            time.sleep(pause)
            end = spent[name] + BURST_SECONDS
            while spent[name] < end:
                seconds, _ = timed(call)
                least[name] = min(least[name], seconds)
                spent[name] += seconds
    return least
