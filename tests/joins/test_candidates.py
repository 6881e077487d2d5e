from thoth_pipeline.joins import discovery
from thoth_pipeline.joins.inference import search

TABLE = """
CREATE TABLE t{own} AS
WITH RECURSIVE rows(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM rows WHERE n < 60)
SELECT n AS id, 1 + n * 7 % 60 AS t{parent}_id, n % 12 AS number_1, n % 50 AS score,
       'c' || (n % 30) AS code_2, 'c' || (n % 60) AS code_3
FROM rows;
"""


def test_values_that_every_table_shares_make_no_candidates(make_project, scanned, monkeypatch):
    weighed, score = [], discovery.first_round
    monkeypatch.setattr(
        discovery, "first_round", lambda *a, **k: weighed.extend(a[0]) or score(*a, **k)
    )
    monkeypatch.setattr(search, "MAX_HOLDERS", 5)
    monkeypatch.setattr(search, "MAX_NAMESAKES", 5)
    script = "".join(TABLE.format(own=at, parent=(at + 1) % 12) for at in range(12))
    assert set(scanned(make_project(script))) == {
        f"t{at}.t{(at + 1) % 12}_id>t{(at + 1) % 12}.id" for at in range(12)
    }
    assert len(weighed) == 12
