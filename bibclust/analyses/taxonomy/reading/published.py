"""Published lists in which a concept's code implies its parent. Each gives None for other lists."""

import re
from math import log10

import polars as pl


def asjc(rows: pl.DataFrame) -> pl.DataFrame | None:
    """Scopus's classification: 1702 lies under 1700, "General Computer Science"."""
    code = pl.col("id")
    group = code.str.head(2) + "00"
    is_asjc = code.str.contains(r"^[1-3]\d{3}$").all() & group.is_in(code.implode()).all()
    if rows.height < 2 or not rows.select(is_asjc).item():
        return None
    area = pl.col("subject_area") if "subject_area" in rows.columns else pl.lit(None, pl.String)
    area = pl.when(area != pl.col("label")).then(area)
    label = pl.col("label")
    spellings = label.over("id", mapping_strategy="join")  # a code may be listed once for each
    concepts = rows.select(
        node_id=code,
        label=pl.when(code == group).then(label.str.strip_prefix("General ")).otherwise(label),
        parent_ids=pl.concat_list(pl.when(code == group).then(area).otherwise(group)),
        synonyms=spellings,
    ).unique("node_id", keep="first", maintain_order=True)
    areas = concepts.select(node_id=pl.col("parent_ids").explode()).drop_nulls()
    areas = areas.join(concepts, on="node_id", how="anti").unique().sort("node_id")
    return pl.concat([areas, concepts], how="diagonal")


def msc(rows: pl.DataFrame) -> pl.DataFrame | None:
    """The Mathematics Subject Classification: 68T05 lies under 68Txx, and that under 68-XX.

    Its descriptions only repeat the labels with cross-references, so they are left out.
    """
    if not rows["id"].str.contains(r"^\d\d-XX$").any():
        return None
    codes: list[str] = []
    for code in rows["id"]:
        codes.append(_restored(code, codes[-1]) if codes else code)
    code = pl.col("id")
    parent = (
        pl.when(code.str.contains(r"[A-Z]\d\d$"))
        .then(code.str.head(3) + "xx")
        .when(~code.str.ends_with("-XX"))
        .then(code.str.head(2) + "-XX")
    )
    rows = rows.with_columns(id=pl.Series(codes))
    return rows.select("label", node_id=code, parent_ids=pl.concat_list(parent))


def _restored(code: str, before: str) -> str:
    """A spreadsheet takes 26E05 for a number and saves 2600000. The row above gives its section."""
    section = re.match(r"(0[1-9]|[1-9]\d)E", before)
    if not section or not re.fullmatch(r"[1-9]\d{0,99}|[1-9]([.,]\d+)?E\+[01]?\d\d", code):
        return code
    return f"{section[0]}{round(log10(float(code.replace(',', '.')) / int(section[1]))):02}"
