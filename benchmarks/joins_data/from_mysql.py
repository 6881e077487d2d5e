"""Copy a MySQL database's tables, rows and foreign keys to SQLite: URL TARGET."""

import sys

import sqlalchemy as sa

source, target = sa.create_engine(sys.argv[1]), sa.create_engine(f"sqlite:///{sys.argv[2]}")
schema = sa.MetaData()


@sa.event.listens_for(schema, "column_reflect")
def without_mysql_types(inspector, table, column):
    column.update(type=column["type"].as_generic(), default=None)
    column["type"].collation = None


schema.reflect(source)
with source.connect() as reading, target.begin() as writing:
    for table in schema.tables.values():
        writing.execute(sa.schema.CreateTable(table))
        if rows := reading.execute(table.select()).mappings().all():
            writing.execute(table.insert(), rows)
