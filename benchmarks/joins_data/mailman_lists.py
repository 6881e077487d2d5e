"""Make some mailing lists with Mailman, and subscribe people to them."""

import random

from mailman.app.lifecycle import create_list
from mailman.config import config
from mailman.core.initialize import initialize
from mailman.interfaces.autorespond import IAutoResponseSet, Response
from mailman.interfaces.domain import IDomainManager
from mailman.interfaces.mailinglist import IAcceptableAliasSet, IHeaderMatchList, IListArchiverSet
from mailman.interfaces.requests import IListRequests, RequestType
from mailman.interfaces.usermanager import IUserManager
from mailman.utilities.datetime import now
from zope.component import getUtility

initialize()
random.seed(0)
users = [getUtility(IUserManager).create_user(f"user{n}@example.org") for n in range(60)]
for number, user in enumerate(random.sample(users, 20)):
    address = user.register(f"work{number}@example.com")
    address.verified_on = now()
    user.preferred_address = address
domains = [f"lists{number}.example.org" for number in range(3)]
for domain in domains:
    getUtility(IDomainManager).add(domain, owners=random.sample(users, 2))
for number in range(9):
    made = create_list(f"topic{number}@{random.choice(domains)}", owners=["user1@example.org"])
    made.send_welcome_message = False
    for user in random.sample(users, random.randint(3, 25)):
        address = next(iter(user.addresses))
        made.subscribe(user if user.preferred_address else address)
        if random.random() < 0.2:
            IAutoResponseSet(made).response_sent(address, Response.hold)
            IListRequests(made).hold_request(RequestType.subscription, address.email, {"by": "web"})
    IListArchiverSet(made)
    if random.random() < 0.6:
        IAcceptableAliasSet(made).add(f"alias{number}@example.org")
        IHeaderMatchList(made).append("x-spam", "yes")
config.db.commit()
