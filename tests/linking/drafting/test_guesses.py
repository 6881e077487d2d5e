"""Where a near thing could be taken for what was asked, a draft is right or says so."""

import pytest

from tests.linking.drafting.running import answer
from thoth_pipeline.linking.link import link
from thoth_pipeline.measures.compiler import compile_query
from thoth_pipeline.measures.query import Query
from thoth_pipeline.measures.result import CompetingPaths


def check_draft(project, question, expected, may_say_so):
    draft = link(project, "db", question).draft
    if not (may_say_so and draft.unused):
        assert (answer(project, draft), draft.unused) == (expected, ()), draft.sentence


SCHOOL = """
    CREATE TABLE jobs (id INTEGER PRIMARY KEY, title TEXT);
    CREATE TABLE teachers (id INTEGER PRIMARY KEY, age INT, job_id INT REFERENCES jobs);
    CREATE TABLE courses (id INTEGER PRIMARY KEY, level TEXT, fee_cents INT, hired_date DATE);
    CREATE TABLE course_teachers (course_id INT REFERENCES courses,
        teacher_id INT REFERENCES teachers);
    CREATE TABLE cars (teacher_id INTEGER PRIMARY KEY REFERENCES teachers, seats INT);
    CREATE TABLE degrees (year INT, degrees INT);
    CREATE TABLE standings (teacher_id INT REFERENCES teachers, week INT, points INT);
    CREATE TABLE passes (id INTEGER PRIMARY KEY, date_valid_from DATE, date_valid_to DATE);
    INSERT INTO degrees VALUES (2023, 120), (2024, 140);
    INSERT INTO standings VALUES (1, 1, 10), (1, 2, 25);
    INSERT INTO passes VALUES (1, '2022-01-01', '2025-01-01'), (2, '2020-01-01', '2021-01-01');
    INSERT INTO jobs VALUES (1, 'Lecturer'), (2, 'Dean');
    INSERT INTO teachers VALUES (1, 30, 1), (2, 40, 1), (3, 65, 2);
    INSERT INTO courses VALUES (1, 'Basic', 900, '2023-05-01'), (2, 'Basic', 7000, '2024-05-01'),
        (3, 'Expert', 4000, '2025-05-01');
    INSERT INTO course_teachers VALUES (1, 1), (2, 1), (2, 2), (3, 3);
    INSERT INTO cars VALUES (1, 4);
"""


@pytest.mark.parametrize(
    ("question", "expected", "may_say_so"),
    [
        ("How many teachers are in Basic courses?", [2], False),
        ("How many courses have a fee over $50?", [1], False),
        ("How many courses were hired in or after 2024?", [2], False),
        ("How many courses were hired in or before 2024?", [2], False),
        ("How many Lecturers do we have?", [2], True),
        ("Average age of teachers with a car", [30], True),
        ("Degrees by year", [120, 140], True),
        ("Total points by teacher", [25], True),
        ("How many passes were valid in 2023?", [1], True),
    ],
)
def test_a_draft_is_right_or_says_that_it_guessed(school, question, expected, may_say_so):
    check_draft(school, question, expected, may_say_so)


@pytest.fixture(scope="module")
def school(scanned):
    return scanned(SCHOOL)


LIBRARY = """
    CREATE TABLE areas (id INTEGER PRIMARY KEY, name TEXT, parent_id INT REFERENCES areas);
    CREATE TABLE branches (id INTEGER PRIMARY KEY, area_id INT REFERENCES areas, enabled BOOLEAN,
        is_public BOOLEAN, motto TEXT, stock BOOLEAN);
    CREATE TABLE cards (id INTEGER PRIMARY KEY, locked BOOLEAN, non_taxable BOOLEAN,
        is_inactive BOOLEAN, created_at DATE, registration_date DATE);
    CREATE TABLE stock_moves (id INTEGER PRIMARY KEY, branch_id INT REFERENCES branches,
        is_exit BOOLEAN);
    CREATE TABLE shelves (room TEXT, code INT, PRIMARY KEY (room, code));
    CREATE TABLE boxes (id INTEGER PRIMARY KEY, shelf_room TEXT, shelf_code INT,
        FOREIGN KEY (shelf_room, shelf_code) REFERENCES shelves);
    CREATE TABLE genres (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE series (id INTEGER PRIMARY KEY, title TEXT);
    CREATE TABLE books (id INTEGER PRIMARY KEY, pages INT, series_id INT REFERENCES series);
    CREATE TABLE book_genres (book_id INT REFERENCES books, genre_id INT REFERENCES genres);
    CREATE TABLE films (id INTEGER PRIMARY KEY, genre_id INT REFERENCES genres);
    CREATE TABLE adaptations (series_id INTEGER PRIMARY KEY REFERENCES series,
        film_id INT REFERENCES films);
    INSERT INTO areas VALUES (1, 'Scotland', NULL), (2, 'Fife', 1);
    INSERT INTO branches VALUES (1, 2, 1, 1, 'Open doors for all', 0), (2, 2, 1, 1, 'Read on', 0),
        (3, 1, 0, 0, 'Read on', 1);
    INSERT INTO cards VALUES (1, 1, 1, 1, '2025-01-01', '2024-01-01'),
        (2, 0, 0, 0, '2025-01-02', '2024-02-01'), (3, 0, 0, 0, '2025-01-03', '2023-01-01');
    INSERT INTO stock_moves VALUES (1, 1, 1), (2, 2, 1), (3, 3, 0);
    INSERT INTO shelves VALUES ('East', 1), ('West', 1);
    INSERT INTO boxes VALUES (1, 'East', 1), (2, 'West', 1), (3, 'West', 1);
    INSERT INTO genres VALUES (1, 'Crime'), (2, 'Comedy');
    INSERT INTO series VALUES (1, 'Harbour'), (2, 'Moor');
    INSERT INTO books VALUES (1, 100, 1), (2, 300, 1), (3, 50, 2);
    INSERT INTO book_genres VALUES (1, 1), (2, 1), (2, 2), (3, 2);
    INSERT INTO films VALUES (1, 1);
    INSERT INTO adaptations VALUES (2, 1);
"""


@pytest.fixture(scope="module")
def library(scanned):
    return scanned(LIBRARY)


@pytest.mark.parametrize(
    ("question", "expected", "may_say_so"),
    [
        ("How many branches are disabled?", [1], False),
        ("How many branches are not disabled?", [2], False),
        ("How many enabled branches are there?", [2], False),
        ("How many unlocked cards are there?", [2], False),
        ("How many cards are taxable?", [2], False),
        ("How many cards are active?", [2], False),
        ("How many cards are inactive?", [1], False),
        ("How many branches are private?", [1], True),
        ("How many stock exits were there?", [2], True),
        ("How many branches are in the area 'Scotland'?", [3], True),
        ("How many branches have the motto 'Open doors'?", [0], True),
        ("How many different shelves are used in boxes?", [2], True),
        ("Quante cards sono state registrate nel 2024?", [2], True),
        ("Average pages of Crime books", [200], False),
    ],
)
def test_it_takes_no_near_thing_for_what_was_asked(library, question, expected, may_say_so):
    check_draft(library, question, expected, may_say_so)


def test_a_way_through_a_one_to_one_child_competes_with_a_shorter_one(library):
    query = Query(measures=("avg(books.pages)",), filters=("genres.name = 'Crime'",))
    with pytest.raises(CompetingPaths, match="book_genres"):
        compile_query(library, "db", query)
