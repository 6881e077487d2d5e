"""Load GenBank records into a BioSQL database: DATABASE FILE..."""

import gzip
import sys
from pathlib import Path

from Bio import SeqIO
from BioSQL import BioSeqDatabase

server = BioSeqDatabase.open_database("psycopg2", db=sys.argv[1], host=None)
for path in map(Path, sys.argv[2:]):
    with gzip.open(path, "rt") as file:
        server.new_database(path.stem).load(SeqIO.parse(file, "genbank"))
server.commit()
