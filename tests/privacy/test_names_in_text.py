"""People who are named inside a text."""

import pytest

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.privacy.detection.names import mentions_somebody
from thoth_pipeline.probe.run import run_probe
from thoth_pipeline.scanning.pipeline import scan_connection

PLAIN = [f"The parcel {n} arrived late and its box was crushed on one side" for n in range(20)]
NAMING = [
    "Spoke with Thandiwe Nkosi about the unpaid bill for the second time",
    "Hannah called again and wants a refund for the whole order",
    "Mrs Quill says that the engineer never came round to her",
    "Richiamare Giulia Bianchi per la fattura scaduta il mese scorso",
    "please ask maria rossi before you send out the second reminder",
]


@pytest.mark.parametrize("text", NAMING)
def test_a_sentence_names_somebody(text):
    assert mentions_somebody(text)


@pytest.mark.parametrize(
    "text", ["SALE/Thu Jan 02 2016/Marie Kabila", "Refund - Maria Rossi", "INV 1042 (John Okafor)"]
)
def test_one_field_of_a_label_names_somebody(text):
    assert mentions_somebody(text)


@pytest.mark.parametrize(
    "text",
    [
        "Victoria Sponge",
        "Cakes/Victoria Sponge",
        "Depot 4 - Santa Barbara",
        "Republic of Costa Rica",
        "Packed by hand in San Francisco and in Charlotte",
        "Mark as read",
        "Confirmed by ELISA test",
        "Sent to Anna Meyer Hospital",
        "Billed by Martin Logistics Ltd last week",
    ],
)
def test_a_label_a_place_or_a_firm_is_nobody(text):
    assert not mentions_somebody(text)


def scanned_tickets(make_project, column, texts):
    rows = ", ".join(f"('{text}')" for text in texts)
    project = make_project(f"CREATE TABLE t ({column} TEXT); INSERT INTO t VALUES {rows}")
    scan_connection(project, project.connection())
    shown = [cell for (cell,) in run_probe(project, "db", f"SELECT {column} FROM t").rows]
    return project, shown


def test_the_odd_name_is_masked_and_the_other_texts_stay(make_project):
    _, shown = scanned_tickets(make_project, "description", [*PLAIN, *NAMING[:3]])
    assert shown == [*PLAIN, *["[masked]"] * 3]


def test_a_note_needs_no_sentence(make_project):
    _, shown = scanned_tickets(make_project, "notes", ["ok", "Maria Rossi", "ASK JOHN"])
    assert shown == ["ok", "[masked]", "[masked]"]


def test_texts_that_often_name_somebody_are_masked_whole(make_project):
    unknown = "Xiadani wants her money back, and will not take a voucher"
    _, shown = scanned_tickets(make_project, "description", [*PLAIN[:5], *NAMING, unknown])
    assert set(shown) == {"[masked]"}


def test_a_short_text_with_a_name_is_not_stored(make_project):
    texts = ["No sound", "Wrong size", "Call back Maria Rossi"]
    project, shown = scanned_tickets(make_project, "subject", texts)
    assert shown == ["No sound", "Wrong size", "[masked]"]
    assert sorted(open_catalog(project).column("t.subject")[1].sample_values) == texts[:2]
    stored = (path for path in project.root.glob("raw-sources/**/*") if path.is_file())
    assert not [path for path in stored if b"Rossi" in path.read_bytes()]
