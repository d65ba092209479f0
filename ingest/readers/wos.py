"""Web of Science fields, whichever of its five export formats they came in."""

import polars as pl

from bibclust.files import tidy
from bibclust.ingest.batch import Batch
from bibclust.ingest.readers import addresses, values
from bibclust.ingest.readers.assemble import assemble, items, with_fields
from bibclust.text.words import fold

RECORD_TAGS = {
    "doi": "DI",
    "title": "TI",
    "abstract": "AB",
    "year": "PY",
    "early_year": "EA",
    "venue": "SO",
    "volume": "VL",
    "issue": "IS",
    "first_page": "BP",
    "last_page": "EP",
    "article_number": "AR",
    "type": "DT",
    "language": "LA",
    "times_cited": "TC",
    "declared_references": "NR",
}
_PEOPLE = ["AU", "AF", "CA", "GP", "OI", "RI", "C1", "RP"]
TAGS = [*RECORD_TAGS.values(), *_PEOPLE, "UT", "J9", "JI", "CR", "DE", "ID", "WC", "PM"]


def wos_batch(fields: pl.DataFrame) -> Batch:
    """From a column for each tag. AU, AF, C1 and CR have one item on each line."""
    fields = with_fields(fields, TAGS)
    records = fields.select(
        "row",
        "file",
        "line",
        key=pl.col("UT").str.replace("^ISI:", "WOS:"),
        venue_short=pl.coalesce("J9", "JI"),
        references=pl.col("CR").str.split("\n"),
        keywords=pl.col("DE").str.split(";"),
        assigned_keywords=pl.col("ID").str.split(";"),
        wos=pl.col("WC").str.split(";"),
        pmid="PM",
        **{name: pl.col(tag) for name, tag in RECORD_TAGS.items()},
    )
    names = items(fields, name=pl.coalesce("AF", "AU", "CA", "GP").str.split("\n"))
    bylines = names.with_columns(tidy(pl.col("name").str.replace(r"\(\S+@.*", ""))).collect()
    authors = bylines.join(
        _ids(fields, bylines), ["row", "position"], "left", maintain_order="left"
    )
    affiliations = _affiliations(fields, bylines)
    return assemble("wos", records, "wos", authors=authors, affiliations=affiliations)


def _only_bearers(people: pl.LazyFrame, key: str) -> pl.LazyFrame:
    """The position of each byline that no other byline of its record shares `key` with."""
    bearers = people.group_by("row", key).agg(pl.col("position").first(), count=pl.len())
    return bearers.filter(pl.col("count") == 1).drop("count")


def _affiliations(fields: pl.DataFrame, bylines: pl.DataFrame) -> pl.LazyFrame:
    """Since 2008 an address starts with its authors in brackets; before, only RP names one."""
    line, address = pl.col("address"), pl.col("affiliation")
    listed = items(fields, address=pl.col("C1").str.split("\n")).select(
        "row",
        name=line.str.extract(r"^\s*\[([^\]]*)\]").str.split(";"),
        affiliation=line.str.replace(r"^\s*(\[[^\]]*\]\s*)?", ""),
    )
    unlisted = fields.lazy().filter(~pl.col("C1").str.starts_with("[").fill_null(False))
    reprint = tidy(pl.col("RP")).str.extract_groups(
        r"(?i)^(?<name>[^(]*)\((?:corresponding|reprint) author\), *(?<affiliation>[^;]*)"
    )
    reprints = unlisted.select("row", reprint).unnest("RP").drop_nulls()
    short_names = items(unlisted, name=pl.col("AU").str.split("\n"))
    placed = [
        stated.with_columns(
            pl.col("name").str.strip_chars(), institution=addresses.first_part(address)
        ).join(_only_bearers(people, "name"), ["row", "name"], "left", maintain_order="left")
        for stated, people in ((listed.explode("name"), bylines.lazy()), (reprints, short_names))
    ]
    return pl.concat(placed)


def _name_keys(people: pl.LazyFrame) -> pl.LazyFrame:
    """Ever looser spellings of a name: researchers type their profile names themselves."""
    name = pl.col("folded")
    surname = name.str.extract("^([^,]*)").str.replace_all(r"\P{L}", "")
    initial = name.str.extract(r",\P{L}*(\p{L})")
    folded = fold(pl.col("name")).str.replace_all(r"\b(?:dr|prof|phd|md|msc)\b[., ]*", "")
    # An umlaut may be dropped in one place and spelled with an e in the other.
    loose = name.str.replace_many({"ae": "a", "oe": "o", "ue": "u"})
    return people.with_columns(folded=folded).with_columns(
        words=name.str.extract_all(r"\p{L}+").list.sort().list.join(""),
        given=surname + " " + name.str.extract(r",\P{L}*(\p{L}+)"),
        initial=surname + " " + initial,
        first_surname=loose.str.extract(r"(\p{L}{4,})[^,]*,") + " " + initial,
        last_surname=loose.str.extract(r"(\p{L}{4,})\P{L}*,") + " " + initial,
    )


def _ids(fields: pl.DataFrame, bylines: pl.DataFrame) -> pl.DataFrame:
    """The ids in OI and RI, which list "Surname, Given/id" in an order of their own."""
    entry = pl.col("entry")
    listed = tidy(pl.concat_str("OI", "RI", separator=";", ignore_nulls=True))
    listed = listed.str.replace_all(r"([0-9]{3}[0-9X]),? (\p{L})", "$1;$2")
    researcher_id = "rid:" + entry.str.extract(r"/ ?([A-Z]{1,3}- ?[0-9]{4}- ?[0-9]{4})")
    claims = items(fields, entry=listed.str.split(";")).select(
        "row",
        name=entry.str.extract("^(.*)/"),
        id=pl.coalesce(values.orcid(entry), researcher_id.str.replace_all(" ", "")),
    )
    open_claims = _name_keys(claims.drop_nulls()).collect()
    people = _name_keys(bylines.lazy().join(open_claims.lazy(), "row", "semi")).collect()
    found = []
    keys = ["words", "given", "initial", "first_surname", "last_surname"]
    for rank, key in enumerate(keys):
        matched = open_claims.lazy().join(_only_bearers(people.lazy(), key), ["row", key])
        found.append(matched.select("row", "position", "id", rank=rank))
    best, scheme = pl.col("rank") == pl.col("rank").min(), pl.col("id").str.head(3)
    matches = pl.concat(found).filter(best.over("row", "id"))
    matches = matches.filter(best.over("row", "position", scheme))
    # Two profiles that both fit a byline only loosely belong to two people.
    is_sure = (pl.col("rank") == 0) | (pl.col("id").n_unique().over("row", "position", scheme) == 1)
    ids = matches.filter(is_sure).group_by("row", "position").agg(ids=pl.col("id").unique().sort())
    return ids.collect()
