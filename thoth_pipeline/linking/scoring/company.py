"""The network that weighs tables in each other's company.

A query reads a set of tables that cover the question and that join. So in each round a table hears
what it adds to the others, what its likely neighbours are like, and whether it connects them.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from thoth_pipeline.linking.arrays import Floats
from thoth_pipeline.linking.reading.word_nearness import Meanings
from thoth_pipeline.linking.scoring.claims import term_claims
from thoth_pipeline.linking.scoring.matching import Matches
from thoth_pipeline.linking.scoring.network import (
    Features,
    Layers,
    chance,
    either,
    functions_for,
    linear,
    rectified,
    stacked,
)
from thoth_pipeline.linking.scoring.relations import table_relations
from thoth_pipeline.linking.scoring.retrieval import Retrieval
from thoth_pipeline.linking.scoring.tables import table_features

ROUNDS = 4
MAX_TERMS = 32
"""Of a longer question, the most telling ones."""


class Company(NamedTuple):
    """A shortlist as the network reads it."""

    tables: Floats
    """[table, feature]"""
    claims: Floats
    """[term, table, feature]"""
    term_weights: Floats
    relations: Floats
    """[relation, table, table]"""
    linked: Floats
    """[table, table]: the trust in a join either way."""
    prior: Floats
    """Added to each table's log-odds."""
    floor: Floats
    """Each table's chance for other reasons than the question, such as a page that names it."""


def measure(matches: Matches, retrieval: Retrieval, meanings: Meanings) -> dict[str, Features]:
    relations = table_relations(matches)
    return {
        "tables": table_features(matches, retrieval, relations),
        "claims": term_claims(matches, retrieval.weights, meanings),
        "relations": relations,
    }


def arrange(
    matches: Matches,
    measured: Mapping[str, Features],
    inputs: Mapping[str, Sequence[str]],
    floor: Floats,
) -> Company:
    claims, weights = measured["claims"], matches.question.weights
    telling = weights * (0.2 + claims["term_best"][:, 0]) * (0.3 + claims["term_rarity"][:, 0])
    terms = np.argsort(-telling, kind="stable")[:MAX_TERMS]
    return Company(
        tables=stacked(measured["tables"], inputs["tables"]),
        claims=stacked(claims, inputs["claims"])[terms],
        term_weights=weights[terms],
        relations=np.array([measured["relations"][name] for name in inputs["relations"]]),
        linked=measured["relations"]["linked"],
        prior=_prior(matches),
        floor=floor,
    )


def _prior(matches: Matches) -> Floats:
    """A superseded table loses to its rivals, but not where it alone has a name that is asked."""
    prior = np.log(np.maximum(matches.index.preference[matches.tables], 1e-6))
    if not (superseded := matches.index.superseded[matches.tables]).any():
        return np.asarray(prior)
    # `orders.customer_id` is no stand-in for `customers`.
    by_column = matches.members.max(matches.column_names.by_term * (1 - matches.identifies))
    named = np.maximum(matches.table_names.by_term, by_column)
    alone = matches.strongest(named**2 - (named**2 * ~superseded).max(1, keepdims=True))
    return np.asarray(prior * (1 - alone.clip(0)))


def table_chances(networks: Sequence[Layers], company: Company) -> Floats:
    return chance(np.mean([weigh(layers, company)[-1] for layers in networks], 0))


def weigh(layers: Layers, company: Company) -> list[Floats]:
    """Each table's log-odds after each round."""
    xp = functions_for(company.tables)
    state = own = rectified(company.tables, layers["tables"])
    log_claims = linear(rectified(company.claims, layers["claims"]), layers["claim_strength"])
    claims = xp.exp(xp.minimum(log_claims, 6))
    rounds: list[Floats] = [linear(state, layers["odds"])[:, 0] + company.prior]
    for _ in range(ROUNDS):
        chances = either(chance(rounds[-1]), company.floor)
        heard = (
            _added(claims, chances, company.term_weights),
            _from_neighbours(rectified(state, layers["message"]), chances, company.relations),
            _connects(company.linked, chances),
        )
        state = rectified(xp.concat([own, state, *heard], axis=1), layers["update"])
        rounds.append(linear(state, layers["odds"])[:, 0] + company.prior)
    return rounds[1:]


def _added(claims: Floats, chances: Floats, term_weights: Floats) -> Floats:
    """A term speaks less for a table, the more that other likely tables claim it too."""
    xp = functions_for(claims)
    expected = claims * chances[:, None]
    by_others = xp.maximum(expected.sum(1, keepdims=True) - expected, 0)
    gains = xp.log1p(claims / (1 + by_others)) * term_weights[:, None, None]
    in_all, at_best = xp.log1p(gains.sum(0)), xp.sqrt((gains**2).sum(0) + 1e-3) / 2
    added: Floats = xp.concat([in_all, at_best], axis=1)
    return added


def _from_neighbours(messages: Floats, chances: Floats, relations: Floats) -> Floats:
    """Each kind of relation carries its own part of a table's message, as loud as it is likely."""
    count = len(chances)
    sent = (messages * chances[:, None]).reshape(count, len(relations), -1).swapaxes(0, 1)
    heard: Floats = functions_for(sent).log1p(2 * (relations @ sent))
    return heard.swapaxes(0, 1).reshape(count, -1)


def _connects(linked: Floats, chances: Floats) -> Floats:
    """A table that nobody named is needed between likely ones that have no other way to meet."""
    xp = functions_for(linked)
    unlinked = (1 - linked) * (1 - xp.eye(len(linked), dtype=linked.dtype))
    one_step = linked * chances
    two_steps = one_step + 0.3 * (one_step @ one_step) * unlinked
    wanted = one_step @ (unlinked / (1 + 4 * one_step @ linked))
    between = [(wanted * steps).sum(1) for steps in (one_step, two_steps)]
    connects: Floats = xp.log1p(4 * xp.stack(between, axis=1))
    return connects
