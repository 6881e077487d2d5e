"""The figures that a draft gives."""

from thoth_pipeline.probe.run import run_probe


def figures(rows):
    return sorted(round(float(row[-1]), 4) for row in rows)


def answer(project, draft):
    return figures(run_probe(project, "db", draft.sql, caller="test").rows)
