"""Timing and reporting. A target is a ratio to a baseline measured in the same run."""

import statistics
import subprocess
import time

MISSED = "MISSED"


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def timings(action, repeats):
    return [seconds(action) for _ in range(repeats)]


def median_seconds(action, repeats=5):
    return statistics.median(timings(action, repeats))


def p95(durations):
    return statistics.quantiles(durations, n=20, method="inclusive")[-1]


def run(*command, cwd=None, stdin=""):
    """Run a program to its end and return what it printed."""
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} ended with {done.returncode}: {done.stderr}")
    return done.stdout


def report(what, figure, unit="", *, at_most=None, at_least=None):
    """Print one figure, with its target if it has one."""
    line = f"{what:<76}{figure:>12,.3f} {unit:<4}"
    if at_most is not None:
        line += f" at most {at_most}: {'met' if figure <= at_most else MISSED}"
    if at_least is not None:
        line += f" at least {at_least}: {'met' if figure >= at_least else MISSED}"
    print(line.rstrip(), flush=True)
