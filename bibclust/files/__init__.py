"""Users' files: opening archives, turning bytes into text, and reading tables and XML."""

from bibclust.files.cells import count_of, header_name, list_of, tidy, whole_number, year_of
from bibclust.files.file import File
from bibclust.files.opening import files_in, open_file
from bibclust.files.table import Table
from bibclust.files.table_reader import read_table, tables_in
from bibclust.files.xml import xml_elements, xml_root

__all__ = [
    "File",
    "Table",
    "count_of",
    "files_in",
    "header_name",
    "list_of",
    "open_file",
    "read_table",
    "tables_in",
    "tidy",
    "whole_number",
    "xml_elements",
    "xml_root",
    "year_of",
]
