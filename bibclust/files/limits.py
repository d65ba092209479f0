"""The stated limits on input. Each lies well above what real exports reach."""

from bibclust.errors import LimitError

FILE_BYTES = 4 * 10**9
"""Of one file, and of all that one archive unpacks to."""

PACKING_RATIO = 100
"""Bibliographies pack to no less than a twentieth of their size."""

ALWAYS_UNPACKED_BYTES = 100 * 10**6
ARCHIVE_DEPTH = 3
ARCHIVE_MEMBERS = 100_000
FIELD_BYTES = 20 * 10**6
COLUMNS = 2_000
SHEET_CELLS = 50 * 10**6
"""Of the rectangle around a sheet's cells, all of which is held in memory."""

PARQUET_ROWS = 200 * 10**6
XML_DEPTH = 200


def unpacked_bytes(packed_bytes: int) -> int:
    """The most that a packed file of this size may unpack to."""
    return min(FILE_BYTES, max(ALWAYS_UNPACKED_BYTES, PACKING_RATIO * packed_bytes))


def check_field(place: str, length: int) -> None:
    if length > FIELD_BYTES:
        raise LimitError(
            f"{place}: a field is longer than the limit of {FIELD_BYTES // 10**6} MB. "
            "The file is probably damaged; export it again."
        )
