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
ALWAYS_READ_CELLS = 20 * 10**6
CELLS_PER_BYTE = 5
SHEET_CELLS = 50 * 10**6
"""Of the rectangles around the cells of a workbook's sheets, all of which are held in memory."""

XML_DEPTH = 200


def unpacked_bytes(packed_bytes: int) -> int:
    """The most that a packed file of this size may unpack to."""
    return min(FILE_BYTES, max(ALWAYS_UNPACKED_BYTES, PACKING_RATIO * packed_bytes))


def cells(file_bytes: int) -> int:
    """The most cells that a table may have in a file of this size. Empty ones take memory too."""
    return max(ALWAYS_READ_CELLS, CELLS_PER_BYTE * file_bytes)


def check_unpacked(name: str, size: int, packed_bytes: int) -> None:
    if size > unpacked_bytes(packed_bytes):
        raise LimitError(
            f"{name} unpacks to more than the limit ({PACKING_RATIO} times its size, and "
            f"{FILE_BYTES // 10**9} GB at most). If it is a real export, unpack it, or save it "
            "as CSV."
        )


def check_cells(name: str, count: int, file_bytes: int) -> None:
    if count > cells(file_bytes):
        raise LimitError(
            f"{name} spans {count:,} cells, past the limit of {cells(file_bytes):,} for a file of "
            "its size. Delete the empty rows and unused columns."
        )


def check_lines(name: str, text: bytes) -> None:
    """By leaps as long as the limit, each to the last line end within reach."""
    start = 0
    while len(text) - start > FIELD_BYTES:
        end = text.rfind(b"\n", start, start + FIELD_BYTES + 1)
        check_field(name, FIELD_BYTES + 1 if end < 0 else 0)
        start = end + 1


def check_field(place: str, length: int) -> None:
    if length > FIELD_BYTES:
        raise LimitError(
            f"{place}: a field is longer than the limit of {FIELD_BYTES // 10**6} MB. "
            "The file is probably damaged; export it again."
        )
