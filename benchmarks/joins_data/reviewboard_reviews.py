"""Migrate Review Board, and fill it with the helpers of its own tests: TARGET."""

import os
import random
import sys
from pathlib import Path

import django
from django.core.management import call_command

database = {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1]}
Path("settings_local.py").write_text(
    f"DATABASES = {{'default': {database}}}\nSECRET_KEY = '-' * 50\nLOCAL_ROOT = '{Path.cwd()}'\n"
    "CACHES = {'default': {'BACKEND': 'django.core.cache.backends.locmem.LocMemCache'}}\n"
)
sys.path.insert(0, ".")
os.environ["DJANGO_SETTINGS_MODULE"] = "reviewboard.settings"
django.setup()
call_command("evolve", execute=True, interactive=False, verbosity=0)

from reviewboard import initialize  # noqa: E402
from reviewboard.admin.management.sites import init_siteconfig  # noqa: E402
from reviewboard.testing import TestCase  # noqa: E402

init_siteconfig()
initialize(load_extensions=False)
random.seed(0)
make = TestCase()
users = [make.create_user(f"user{number}") for number in range(15)]
groups = [make.create_review_group(f"group{number}") for number in range(4)]
repositories = [make.create_repository(name=f"code{n}", path=f"/code{n}") for n in range(3)]
for user in users:
    random.choice(groups).users.add(user)
for _ in range(30):
    request = make.create_review_request(
        repository=random.choice(repositories),
        submitter=random.choice(users),
        target_people=random.sample(users, 2),
        target_groups=random.sample(groups, 1),
    )
    for revision in range(random.randint(1, 2)):
        file = make.create_filediff(make.create_diffset(request, revision=revision + 1))
    request.publish(request.submitter)
    for user in random.sample(users, random.randint(0, 3)):
        review = make.create_review(request, user=user)
        make.create_diff_comment(review, file)
        make.create_general_comment(review)
        review.publish()
        if random.random() < 0.3:
            make.create_reply(review, user=request.submitter, publish=True)
