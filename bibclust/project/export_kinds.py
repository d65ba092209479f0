"""All that a project can export, with the formats of each."""

from bibclust.export import tables
from bibclust.export.catalogue import Kind
from bibclust.project import export_tables

TABLES = Kind("Tables", export_tables.TABLES, {f".{k}": v for k, v in tables.WRITERS.items()})
KINDS = (TABLES,)
