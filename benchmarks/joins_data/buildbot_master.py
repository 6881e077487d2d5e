"""A Buildbot master's configuration: it builds a few commits on local workers, and stops."""

import os
import random
import signal

from buildbot.plugins import schedulers, steps, util, worker
from buildbot.util.service import BuildbotService
from twisted.internet import defer, reactor, task

random.seed(0)
PROJECTS = ["server", "client", "manual"]
WORKERS = [f"worker{number}" for number in range(4)]
DEFAULTS = {"src": "git", "branch": "main", "files": ["README", "setup.py"]}


class Committer(BuildbotService):
    name = "committer"

    def startService(self):  # noqa: N802
        reactor.callLater(2, self.commit)
        return super().startService()

    @defer.inlineCallbacks
    def commit(self):
        for number in range(24):
            project = random.choice(PROJECTS)
            yield self.master.data.updates.addChange(
                author=f"author{random.randrange(5)}",
                comments=f"Change {number}",
                revision=f"{random.getrandbits(160):040x}",
                project=project,
                repository=f"/code/{project}",
                properties={"number": number},
                **DEFAULTS,
            )
            yield task.deferLater(reactor, 0.7)
        reactor.callLater(10, os.kill, os.getpid(), signal.SIGTERM)


def builder(project, stage, *more):
    factory = util.BuildFactory([steps.ShellCommand(command=["echo", stage]), *more])
    return util.BuilderConfig(
        name=f"{project}-{stage}",
        workernames=random.sample(WORKERS, 2),
        factory=factory,
        tags=[project, stage],
        project=project,
    )


config = BuildmasterConfig = {
    "buildbotNetUsageData": None,
    "protocols": {"null": {}},
    "workers": [worker.LocalWorker(name) for name in WORKERS],
    "projects": [util.Project(name) for name in PROJECTS],
    "services": [Committer()],
    "builders": [],
    "schedulers": [],
}
for name in PROJECTS:
    then_test = steps.Trigger(schedulerNames=[f"{name}-built"])
    config["builders"] += [builder(name, "build", then_test), builder(name, "test")]
    own = util.ChangeFilter(project=name)
    config["schedulers"] += [
        schedulers.SingleBranchScheduler(
            name=name, change_filter=own, treeStableTimer=0.5, builderNames=[f"{name}-build"]
        ),
        schedulers.Triggerable(name=f"{name}-built", builderNames=[f"{name}-test"]),
    ]
