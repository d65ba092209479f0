"""The authors whom a typed name may mean."""

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bibclust.analyses.groups.institutions import institution_words
from bibclust.core.corpus import Corpus
from bibclust.names import matches, parse
from bibclust.names.columns import word
from bibclust.names.keys import paired

_MOST_SIMILAR = 3
_HONOURS = (
    r"^(.*\pL\.?,? .*\p{Ll}.*?)(?:,? (?:M\.?D|M\.?A|MBA|MPH|RN|PHD|[CMO]BE|F[A-Z]{2,4})\.?)+$"
)


def author_spellings(corpus: Corpus) -> pl.DataFrame:
    """Each `author_id`'s names, parsed.

    A spelling that shortens a fuller one is left out, so that "A. Lovelace" on one of Alan's papers
    does not make him a candidate for Ada.
    """
    columns = "author_id", "name"
    written = pl.concat(
        [corpus.authors.select(columns), corpus.authorships.select(columns).drop_nulls()]
    ).filter(paired(pl.col("author_id"), pl.col("name")).is_first_distinct())
    given, first = pl.col("given"), word(pl.col("given"), 0)
    stem = pl.struct("author_id", "surname", "initial").hash()
    return (
        parse(written["name"])
        .with_columns(written["author_id"], initial=given.str.head(1))
        .drop_nulls("surname")
        .sort(
            "author_id",
            given.str.len_bytes(),
            "given",
            "suffix",
            "surname",
            descending=[False, True, True, True, False],
            nulls_last=True,
        )
        .filter(paired(stem, first).is_first_distinct())
        .filter(stem.is_first_distinct() | ~given.first().over(stem).str.starts_with(first))
    )


def by_name(roster: pl.DataFrame, corpus: Corpus, spellings: pl.DataFrame) -> pl.DataFrame:
    """Each roster `entry` with each `author_id` that fits its name and has no other ORCID.

    `in_full`: the first names agree, spelt out. `more`: the further names and initials that agree.
    `as_typed`: the surname needed no reshaping, and the name no turning round. `is_short`: one
    first name is a short form of the other. `at_affiliation`: null if the roster gives none.
    """
    typed = roster.select("name").with_row_index("entry")
    name = pl.col("name")
    # "MD" may be a degree or two initials, so both are tried.
    honoured = typed.filter(name.str.contains(_HONOURS))
    plain = pl.concat([typed, honoured.with_columns(name.str.replace(_HONOURS, "$1"))])
    turned = plain.filter(name.str.contains(r"^[^,. ]{2,} [^,. ]{2,}[^,]*$")).with_columns(
        name.str.replace(" ", ", ", literal=True)
    )
    readings = pl.concat([plain, turned])
    pairs = matches(parse(readings["name"]), spellings)
    fits = pairs.select(
        entry=readings["entry"].gather(pairs["left"]),
        author_id=spellings["author_id"].gather(pairs["right"]),
        in_full=~pl.col("is_initial") & ~pl.col("is_nickname"),
        as_typed=~pl.col("is_reshaped") & (pl.col("left") < plain.height),
        more=pl.col("more_given") + pl.col("more_surnames"),
        is_short="is_nickname",
    )
    best = fits.sort("entry", "author_id", "in_full", "as_typed", "more", maintain_order=True)
    best = best.unique(["entry", "author_id"], keep="last", maintain_order=True)
    ours, theirs = roster["orcid"].gather(best["entry"]), corpus.authors["orcid"][best["author_id"]]
    return _with_affiliation(best.filter((ours == theirs).fill_null(True)), roster, corpus)


def similar(names: pl.DataFrame, spellings: pl.DataFrame) -> dict[int, list[int]]:
    """For the `entry` of each parsed name, a few authors who are a typing error away.

    For a bare surname they are some of its bearers. Those with the first name as a middle name
    count too.
    """
    surname, first = pl.col("surname"), pl.col("given").str.extract(r"^(\S+)")
    letters = surname.str.head(1) + first.str.head(1)
    typed = names.with_columns(letters=letters, first=first)
    near = spellings.with_columns(letters=letters).join(
        typed, on="letters", how="semi", maintain_order="left"
    )
    blocks = near.group_by("letters").agg("author_id", text=surname + " " + first)
    bearers = typed.join(spellings, on="surname", maintain_order="right").filter(
        (pl.col("given") == "")
        | (pl.col("given_right") + " ").str.contains(" " + pl.col("first") + " ", literal=True)
    )
    found = dict(bearers.group_by("entry").agg(pl.col("author_id").head(_MOST_SIMILAR)).rows())
    for block, authors, texts in blocks.iter_rows():
        for entry, family, given in typed.filter(letters=block)["entry", "surname", "first"].rows():
            close = [
                authors[row]
                for text in (f"{family} {given}", f"{family} {given[0]}")
                for _, _, row in process.extract(text, texts, scorer=OSA.distance, score_cutoff=1)
            ]
            found[entry] = list(dict.fromkeys([*found.get(entry, []), *close]))[:_MOST_SIMILAR]
    return found


def describe_candidates(corpus: Corpus, candidates: pl.DataFrame) -> pl.DataFrame:
    """`candidates` with what helps to tell their `author_id`s apart."""
    bylines = _bylines(corpus, candidates)
    facts = corpus.documents.select("title", "year", "times_cited")[bylines["doc_id"]]
    careers = (
        bylines.hstack(facts)
        .sort("times_cited", "doc_id", descending=True, nulls_last=True)
        .group_by("author_id")
        .agg(
            papers=pl.len(),
            first_year=pl.col("year").min(),
            last_year=pl.col("year").max(),
            title=pl.col("title").first(),
        )
    )
    places = (
        _addresses(corpus, bylines)
        .group_by("author_id")
        .agg(pl.col("institution").drop_nulls().mode().min())
    )
    return (
        candidates.with_columns(author=corpus.authors["name"].gather(candidates["author_id"]))
        .join(careers, on="author_id", how="left", maintain_order="left")
        .join(places, on="author_id", how="left", maintain_order="left")
        .with_columns(pl.col("papers").fill_null(0))
    )


def _bylines(corpus: Corpus, rows: pl.DataFrame) -> pl.DataFrame:
    bylines = corpus.authorships.select("doc_id", "position", "author_id")
    return bylines.filter(pl.col("author_id").is_in(rows["author_id"].implode()))


def _addresses(corpus: Corpus, bylines: pl.DataFrame) -> pl.DataFrame:
    """The addresses on authors' papers, except those that are known to be someone else's."""
    rows = corpus.affiliations.join(bylines.rename({"position": "own"}), on="doc_id")
    return rows.filter((pl.col("position") == pl.col("own")).fill_null(True))


def _abbreviates(short: str, full: str) -> pl.Expr:
    """As "UCL" does "University College London". Both columns are lists of words."""
    acronym = pl.col(full).list.eval(pl.element().str.head(1)).list.join("")
    return (pl.col(short).list.join(" ") == acronym) & (acronym.str.len_chars() > 2)


def _with_affiliation(fits: pl.DataFrame, roster: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    fits = fits.with_columns(
        wanted=roster.select(institution_words(pl.col("affiliation"))).to_series()[fits["entry"]]
    )
    asked = fits.drop_nulls("wanted")
    address = pl.concat_str("institution", "affiliation", separator=" ", ignore_nulls=True)
    found = (
        _addresses(corpus, _bylines(corpus, asked))
        .select("author_id", "institution", address=address)
        .unique()
        .with_columns(institution_words(pl.col(name)) for name in ("address", "institution"))
        .join(asked, on="author_id")
        .filter(
            (pl.col("wanted").list.set_difference("address").list.len() == 0)
            | _abbreviates("institution", "wanted")
            | _abbreviates("wanted", "institution")
        )
        .select("entry", "author_id", at_affiliation=True)
        .unique()
    )
    return fits.join(found, on=["entry", "author_id"], how="left", maintain_order="left").select(
        pl.exclude("wanted", "at_affiliation"),
        at_affiliation=pl.when(pl.col("wanted").is_not_null()).then(
            pl.col("at_affiliation").fill_null(False)
        ),
    )
