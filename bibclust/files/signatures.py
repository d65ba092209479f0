"""Knowing the files that bibclust wrote, which lie among a user's inputs but hold no new records.

A file is known by its own bytes, so also after a download, a move or a new name. Exports that no
reader would accept, such as GraphML and pictures, need no signature.
"""

import io
import re
import zipfile
from contextlib import suppress

from bibclust.files.file import File
from bibclust.files.opening import ZIP_FAULTS

MARK = "Written by bibclust"
"""For the formats that have room for it: xlsx, Parquet and BibTeX."""

_HEADERS = r'[\w,;\t"]{0,500}\b'
_FIRST_COLUMNS = "doc_id|cluster_id|author_id|node_id|community_id|source_id|group"
_RIS_TAGS = "AU TI PY T2 VL IS SP EP C7 DO LA KW AB"
_RIS_FIELDS = "".join(rf"({tag}  - .*\r\n)*" for tag in _RIS_TAGS.split())
# Patterns for the end of a name, and for the start of the content.
_SIGNATURES = [
    # A project's manifest and tables.
    (r"manifest\.json", r'\{\s*"format": "bibclust project"'),
    (r"-[0-9a-f]{32}\.parquet", "PAR1"),
    # CSV has only its header, which a spreadsheet may have saved with another separator.
    ("", rf"\ufeff?{_HEADERS}(doc_id\b{_HEADERS}key|other_key|is_taken|shared_papers)\b"),
    # The other tables would pass for citations, or have a cell "doi" that passes for a header.
    # Users' own may start alike, but not with this byte-order mark and this line end together.
    ("", rf"\ufeff(?!.*(title|doi|\bid\b))({_FIRST_COLUMNS})(,\w+)+\n"),
    ("", r"\ufeff(citing_id|year)(,\w+){1,2}\n([0-9.,-]+\n|$)"),
    ("", rf"TY  - [A-Z]+\r\nID  - .*\r\n{_RIS_FIELDS}ER  - \r\n\r\n"),
    ("", r'\*vertices [0-9]+\n1 ".* \[[0-9]+\]"'),
    # VOSviewer's links have no header. Unlike a list of citations, they have weights.
    (r"network\.txt", r"[0-9]+\t[0-9]+\t[0-9.e-]+\n"),
]


def is_ours(file: File) -> bool:
    if file.kind == "spreadsheet":
        with suppress(KeyError, *ZIP_FAULTS), zipfile.ZipFile(io.BytesIO(file.data)) as book:
            return MARK.encode() in book.read("docProps/core.xml")
    start = file.data[:200_000].decode(errors="replace")
    return MARK.encode() in file.data[-200:] or any(
        re.search(f"(?i){name}$", file.name) and re.match(content, start)
        for name, content in _SIGNATURES
    )
