"""A large invented warehouse, written straight into a project as a profiled scan.

Each schema is a business area with a few small lookup tables and many wide ones that point at
earlier tables. Names mix English and Italian, and snake, camel and upper case. There is no
database behind it: the URL is never opened.
"""

import random
import shutil
import tempfile
from pathlib import Path

from thoth_pipeline import scan_store
from thoth_pipeline.model.joins import Join, Key, Relationships
from thoth_pipeline.model.profile import ColumnProfile, Profile, TableProfile, ValueCount
from thoth_pipeline.model.structure import Column, ForeignKey, Table
from thoth_pipeline.privacy.verdicts import RULES
from thoth_pipeline.project.files import locked, staged
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.versions import content_version
from thoth_pipeline.scan_store.writing import Enrichment, write_scan

CONNECTION = "dwh"
CONFIG = f"connections:\n  {CONNECTION}:\n    url: postgresql://nobody@127.0.0.1:1/dwh\n"


def vocabulary(text):
    return text.split()


AREAS = vocabulary("""sales finance logistics marketing support billing claims retail treasury risk
    vendite acquisti magazzino contabilita produzione qualita audit fleet energy media""")
THINGS = vocabulary("""account address agreement asset batch booking branch budget campaign carrier
    category channel claim contract coupon currency customer delivery deposit device discount
    dispute employee forecast incident inventory invoice lead ledger licence loan machine meter
    order parcel partner payment plan policy price product project promotion quote receipt refund
    region route shipment store subscription supplier tariff ticket transfer vehicle warehouse
    articolo banca bolla cliente commessa consegna fattura filiale fornitore listino lotto
    movimento ordine pagamento polizza pratica reparto scadenza spedizione""")
ASPECTS = vocabulary("""adjustment allocation approval archive balance change daily detail event
    exception history item line log monthly note request review schedule snapshot staging summary
    target version dettaglio mensile riga rettifica storico testata""")
QUALIFIERS = vocabulary("""actual average base closing current expected final first gross last
    local net opening original planned previous total annuo lordo netto previsto residuo""")
NOUNS = {
    "numeric": vocabulary("amount cost fee margin rate tax weight importo prezzo sconto aliquota"),
    "int": vocabulary("count days quantity rank score units giorni quantita punteggio"),
    "date": vocabulary("date start end due expiry data inizio fine"),
    "varchar": vocabulary("status type code class source reason stato tipo codice causale"),
    "boolean": vocabulary("active flag locked attivo bloccato"),
}
DIMENSIONS = {"date": "time", "varchar": "string", "boolean": "boolean"}
STATES = vocabulary("""open closed pending approved rejected cancelled draft paid overdue shipped
    in_transit returned aperto chiuso sospeso annullato Città Nord Sud Centro WEB POS B2B""")
SPELLINGS = (
    "_".join,
    "_".join,
    lambda parts: "".join(part.title() for part in parts),
    lambda parts: "_".join(parts).upper(),
)


def build_large_project(folder, tables=10_000):
    """A project in `folder` with one connection, `dwh`, of about 20 columns a table."""
    # The cached scan must be one that today's code would write.
    makers = Path(__file__), *sorted(Path(scan_store.__file__).parent.glob("*.py"))
    recipe = content_version([RULES, *(path.read_text() for path in makers)])[:12]
    cached = Path(tempfile.gettempdir()) / f"thoth-large-{tables}-{recipe}"
    with locked(cached.with_suffix(".lock")):
        if not cached.exists():
            with staged(cached) as draft:
                draft.mkdir()
                (draft / "thoth.yaml").write_text(CONFIG)
                project = Project.load(draft)
                write_scan(project, project.connection(), *invent_scan(tables))
    shutil.copytree(cached, folder, dirs_exist_ok=True)
    return Project.load(folder)


def invent_scan(count):
    chance = random.Random(count)
    tables, counts, profiles, joins = {}, [], {}, []
    earlier = {area: [] for area in AREAS}
    while len(tables) < count:
        area = chance.choice(AREAS)
        subject = [*chance.sample(THINGS, chance.choice((1, 1, 2)))]
        subject += chance.sample(ASPECTS, chance.choice((0, 1, 1, 2)))
        if (area, *subject) in tables:
            continue
        table, links = invent_table(chance, area, subject, earlier[area])
        tables[area, *subject] = table
        earlier[area].append((subject, table))
        rows = int(10 ** chance.uniform(2, 7))
        counts.append(TableProfile(table=table.ref, row_count=rows, exactness="exact"))
        joins += links
        for column in table.columns:
            label = f"{area}.{table.name}.{column.name}"
            profiles[label] = invent_profile(chance, table, column, rows)
    tables = list(tables.values())
    keys = [Key(table=table.ref, columns=table.primary_key, primary=True) for table in tables]
    profile = Profile(
        connection_id=CONNECTION,
        driver="postgres",
        privacy_rules=RULES,
        tables=counts,
        columns=profiles,
    )
    return tables, Enrichment(profile, Relationships(keys=keys, joins=joins))


def invent_table(chance, area, subject, earlier):
    spell = SPELLINGS[AREAS.index(area) % len(SPELLINGS)]
    name, key = spell(subject), spell(["id"])
    parents = chance.sample(earlier, min(len(earlier), chance.randint(0, 4)))
    links = {spell([*words, "id"]): parent for words, parent in parents}
    columns = {each: make_column(each, "int", primary_key=each == key) for each in (key, *links)}
    width = chance.choice((6, 10, 14, 20, 26, 44))  # 20 on average
    while len(columns) < width:
        kind = chance.choice(("numeric", "numeric", "varchar", "varchar", "int", "date", "boolean"))
        parts = [chance.choice(chance.choice((QUALIFIERS, THINGS))), chance.choice(NOUNS[kind])]
        comment = f"The {' '.join(parts)} of the {subject[0]}, from {chance.choice(AREAS)}."
        comment = comment if chance.random() < 0.2 else None
        columns[spell(parts)] = make_column(spell(parts), kind, comment=comment)
    declared = {each: parent for each, parent in links.items() if chance.random() < 0.3}
    table = Table(
        db=area,
        name=name,
        comment=f"One row per {' '.join(subject)}." if chance.random() < 0.4 else None,
        columns=columns.values(),
        unique_keys=[[key]],
        foreign_keys=[
            ForeignKey(
                from_column=each, to_db=area, to_table=p.name, to_column=key, constraint_name=each
            )
            for each, p in declared.items()
        ],
    )
    inferred = [
        Join(
            child=table.ref,
            child_columns=[each],
            parent=parent.ref,
            parent_columns=[key],
            origin="inferred",
            status="accepted"
            if (confidence := round(chance.uniform(0.6, 1), 2)) > 0.7
            else "review",
            confidence=confidence,
            orphan_rate=0,
            evidence=["Every sampled value is in the parent.", "The names agree."],
        )
        for each, parent in links.items()
        if each not in declared
    ]
    return table, inferred


def make_column(name, kind, **more):
    dimension = DIMENSIONS.get(kind, "number")
    return Column(
        name=name, native_type=kind, normalized_type=kind, dimension_type=dimension, **more
    )


def invent_profile(chance, table, column, rows):
    kind = column.normalized_type
    distinct = rows if column.primary_key else chance.randint(rows // 10, rows)
    if kind == "boolean":
        values, distinct = ["true", "false"], 2
    elif kind == "varchar" and chance.random() < 0.8:
        values = chance.sample(STATES, distinct := chance.randint(2, 8))
    elif kind == "varchar":
        values = [f"{chance.choice('ABCDEFGH')}X-{chance.randrange(99_999):05}" for _ in range(5)]
    elif kind == "date":
        values = [f"202{chance.randrange(7)}-0{month}-1{month}" for month in range(1, 6)]
    else:
        values = [str(chance.randrange(rows)) for _ in range(5)]
    nulls = 0 if column.primary_key or chance.random() < 0.6 else chance.randrange(rows // 2)
    return ColumnProfile(
        table=table.ref,
        column=column.name,
        native_type=kind,
        normalized_type=kind,
        row_count=rows,
        null_count=nulls,
        distinct_count=min(distinct, rows - nulls),
        uniqueness_ratio=round(min(distinct, rows - nulls) / rows, 4),
        null_rate=round(nulls / rows, 4),
        minimum=min(values),
        maximum=max(values),
        sample_values=values,
        top_values=[ValueCount(value=v, count=(rows - nulls) // distinct) for v in values],
    )
