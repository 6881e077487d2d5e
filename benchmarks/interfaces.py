"""Every Python verb, tool, page, command and asset, on a small project and on a large one.

    python -m benchmarks.interfaces [PART]... [--size small|large] [--cpu]

A part is the start of a case's name: `tool`, `view /drift`, `action`, `"tht datamart"`, or `asset`
with a job's name. Both projects are the shop in PostgreSQL, with sizes in interface_projects.py.

Each case shows its first use. A verb, a tool or a view also shows the median of five more. What a
change makes the catalog redo is counted with it. On a busy machine, `--cpu` counts the processor
time of Thoth's processes instead, without the warehouse's. Assets are always timed by Dagster.
"""

import argparse
import ctypes
import gc
import resource
import statistics
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks import interface_calls as calls
from benchmarks import interface_commands as commands
from benchmarks import interface_pages as pages
from benchmarks.interface_projects import SIZES, build_project
from benchmarks.large import CONNECTION
from tests.support.answers import configure
from tests.support.postgres import create_database, postgres_server
from tests.support.scripted_model import scripted_model
from tests.support.tool_calls import ONCE, every_call
from thoth_pipeline.project.garbage_collection import collect_rarely
from thoth_pipeline.tools.registry import all_tools

REPEATS = 5
SLOWEST = 15


def processor_seconds(server):
    """Of this process, the commands that it ran, and the `server` process if there is one."""
    ended, serving = resource.getrusage(resource.RUSAGE_CHILDREN), 0
    if server:
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(server.pid, ctypes.byref(clock))
        serving = time.clock_gettime(clock.value)
    return time.process_time() + ended.ru_utime + ended.ru_stime + serving


class Run:
    """Times the chosen cases on one project, and prints each as it ends."""

    def __init__(self, project, parts, cpu):
        self.project, self.parts, self.cpu = project, parts, cpu
        self.first_uses, self.server = {}, None

    def clock(self):
        return processor_seconds(self.server) if self.cpu else time.perf_counter()

    def everything(self):
        self.verbs()
        collect_rarely()  # as Thoth's own processes do, and a user's script does not
        self.tools()
        self.pages()
        self.time("tht (the floor: importing typer and pydantic)", commands.importing)
        self.time("tht up", commands.serving)
        self.commands(commands.ARGUMENTS)
        self.commands(commands.SCANNING, repeats=1)
        self.assets()  # their scan is a rescan too, like the second `tht scan`

    def wants(self, name):
        return not self.parts or any(name.startswith(part) for part in self.parts)

    def time(self, name, prepare, repeats=0):
        """`prepare` makes what the case needs, and returns what is to be timed."""
        if not self.wants(name):
            return
        with self.model_for(name):
            action = prepare(self.project)
            self.show(name, *(self.seconds(action) for _ in range(1 + repeats)))

    @contextmanager
    def model_for(self, name):
        """With a model, a new question would go to it and not to the short review."""
        if "assistant" not in name:
            yield
            return
        with scripted_model() as model:
            configure(self.project, assistant=model.settings())
            yield
            configure(self.project, assistant={})

    def seconds(self, action):
        started = self.clock()
        action()
        return self.clock() - started

    def show(self, name, first, *later):
        self.first_uses[name] = first
        again = f"{1000 * statistics.median(later):>12,.1f}" if later else ""
        print(f"{name:<72}{1000 * first:>12,.1f}{again}", flush=True)

    def verbs(self):
        for name, verb in calls.VERBS.items():
            self.time(f"python {name}", lambda project, verb=verb: partial(verb, project), REPEATS)

    def tools(self):
        floor = "tool (the floor: checking that the settings and the catalog are current)"
        self.time(floor, calls.reading_settings, REPEATS)
        if any(self.wants(f"tool {name}") for name in all_tools()):
            for name, arguments in every_call(self.project, CONNECTION).items():
                repeats = 0 if name in ONCE else REPEATS
                self.time(f"tool {name}", partial(calls.tool, name, arguments), repeats)

    def pages(self):
        views = {"view (the floor: a static file)": pages.static_file}
        views |= {f"view {name}": partial(pages.view, name) for name in pages.VIEWS}
        actions = {f"action {name}": partial(pages.action, name) for name in pages.ACTIONS}
        if any(map(self.wants, views | actions)):
            with pages.browser(self.project) as client:
                self.server = client.up.process
                for name, case in (views | actions).items():
                    self.time(name, partial(case, client=client), REPEATS * (name in views))
            self.server = None

    def commands(self, arguments, repeats=0):
        for name, case in commands.cases(arguments).items():
            self.time(f"tht {name}", case, repeats)

    def assets(self):
        for job, run in calls.JOBS.items():
            if self.wants(f"asset {job}"):
                for name, seconds in calls.seconds_by_asset(run(self.project)).items():
                    self.show(f"asset {job}: {name}", seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="only the cases whose names start so")
    parser.add_argument("--size", choices=SIZES, help="only this project")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    given, thresholds = parser.parse_args(), gc.get_threshold()
    with tempfile.TemporaryDirectory() as scratch, postgres_server() as server:
        for size in [given.size] if given.size else SIZES:
            print(f"\n{f'The {size} project':<72}{'first, ms':>12}{'again, ms':>12}", flush=True)
            collect_rarely()
            project = build_project(Path(scratch, size), create_database(server), SIZES[size])
            gc.set_threshold(*thresholds)
            run = Run(project, given.parts, given.cpu)
            run.everything()
    if not run.first_uses:
        parser.error("no case has such a name")
    print("\nThe slowest:")
    for name, seconds in sorted(run.first_uses.items(), key=lambda each: -each[1])[:SLOWEST]:
        run.show(name, seconds)


if __name__ == "__main__":
    main()
