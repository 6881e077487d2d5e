import pytest

from thoth_pipeline.linking.link import link

LEAGUE = """
    CREATE TABLE clubs (season INT, code TEXT, city TEXT, PRIMARY KEY (season, code));
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY, season INT, home_club TEXT, away_club TEXT, goals INT,
        FOREIGN KEY (season, home_club) REFERENCES clubs (season, code),
        FOREIGN KEY (season, away_club) REFERENCES clubs (season, code)
    );
    INSERT INTO clubs VALUES (2020, 'A', 'Leeds'), (2020, 'B', 'York'), (2021, 'A', 'Leeds');
    INSERT INTO matches VALUES (1, 2020, 'A', 'B', 3), (2, 2020, 'B', 'A', 1);
"""


@pytest.fixture(scope="module")
def league(scanned):
    return scanned(LEAGUE)


@pytest.mark.parametrize("side", ["home", "away"])
def test_any_column_of_a_key_names_its_join(league, side):
    proposal = link(league, "db", f"Total goals of matches by the city of the {side} club").proposal
    assert [join.from_columns for join in proposal.joins] == [("season", f"{side}_club")]
    assert not proposal.choices


def test_a_choice_tells_apart_keys_that_start_alike(league):
    (choice,) = link(league, "db", "Total goals of matches by the club's city").proposal.choices
    assert "matches.season,home_club" in choice.question
    assert "matches.season,away_club" in choice.question
