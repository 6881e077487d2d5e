"""Store and replicate some data sets with Rucio, in the database that $RUCIO_CONFIG names."""

import random

from rucio.common.types import InternalAccount, InternalScope
from rucio.core import account, account_limit, did, distance, rse, rule, scope
from rucio.db.sqla import models, util
from rucio.db.sqla.constants import AccountType, DatabaseOperationType, DIDType
from rucio.db.sqla.session import db_session, get_engine

random.seed(0)
models.register_models(get_engine())
util.create_base_vo()
sites = [rse.add_rse(f"SITE{number}_DISK") for number in range(6)]
people = [InternalAccount(f"user{number}") for number in range(7)]
for site in sites:
    protocol = {"scheme": "file", "hostname": "localhost", "port": 0, "prefix": "/data"}
    uses = dict.fromkeys(("read", "write", "delete"), 1)
    rse.add_protocol(site, protocol | {"impl": "posix", "domains": {"wan": uses}})
    for other in set(random.sample(sites, 3)) - {site}:
        distance.add_distance(site, other, 1)
with db_session(DatabaseOperationType.WRITE) as session:
    for person in people:
        account.add_account(person, AccountType.USER, "a@example.org", session=session)
        scope.add_scope(InternalScope(f"user.{person.external}"), person, session=session)
        for site in sites:
            account_limit.set_local_account_limit(person, site, -1, session=session)
for number in range(30):
    person = random.choice(people)
    own, name = InternalScope(f"user.{person.external}"), f"run{number}"
    did.add_did(own, name, DIDType.DATASET, person)
    files = [
        {"scope": own, "name": f"{name}.part{part}", "bytes": 1000, "adler32": "0cc737eb"}
        for part in range(random.randint(1, 6))
    ]
    did.attach_dids(own, name, files, person, rse_id=random.choice(sites))
    wanted = [{"scope": own, "name": name}], person, 1, f"SITE{random.randrange(6)}_DISK"
    rule.add_rule(*wanted, "DATASET", None, None, False, None)
