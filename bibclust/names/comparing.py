"""Whether two names that share a word of the surname agree, and in what.

Columns of the right name end in an underscore.
"""

import polars as pl

from bibclust.names.columns import spaces, unspaced, word

_MIDDLE_NAMES = 3
_PAIRS_AT_ONCE = 1 << 18
# Two letters that shorten a name, as "Th." and "Ed" do and "Yi" does not.
_KNOWN_SHORT = ["ch", "th", "ph", "sh", "zh", "kh", "ed", "al", "jo"]
_TEXTS = "given", "core", "head"


def agreeing(pairs: pl.DataFrame, left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """The `pairs` of rows of two tables of `match_keys` that agree, with the columns of `matches`.

    Most pairs are decided by numbers. Only unequal surnames and middle names need the texts.
    """
    ours = _traits(left)
    theirs = ours if right is left else _traits(right)

    def decided(part: pl.DataFrame) -> pl.DataFrame:
        part = _by_traits(_beside(part, ours, theirs)).with_row_index("pair")
        is_plain = ~pl.col("is_reshaped") & ((pl.col("more_given") == 0) | pl.col("is_same"))
        others = _beside(part.filter(~is_plain), left.select(_TEXTS), right.select(_TEXTS))
        agreed = _by_texts(others).select(part.columns)
        return part.filter(is_plain).merge_sorted(agreed, "pair").drop("pair", "is_run_together")

    starts = range(0, max(pairs.height, 1), _PAIRS_AT_ONCE)
    return pl.concat(decided(pairs.slice(start, _PAIRS_AT_ONCE)) for start in starts)


def _beside(pairs: pl.DataFrame, left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    theirs = right[pairs["right"]].rename(lambda column: column + "_")
    return pairs.hstack(left[pairs["left"]]).hstack(theirs)


def _traits(keys: pl.DataFrame) -> pl.DataFrame:
    first, length = pl.col("first"), pl.col("first_length")
    return keys.select(
        pl.col("whole", "head", "first").hash(),
        "middles",
        "first_length",
        suffix=pl.when(pl.col("suffix").is_not_null()).then(pl.col("suffix").hash()),
        run=unspaced(pl.col("given")).hash(),
        surnames=spaces(pl.col("core")),
        is_initial=(length == 1) & (first < "\u2000"),  # past that, one sign is a whole name
        is_own=(length == 2) & ~first.is_in(_KNOWN_SHORT),
    )


def _by_traits(pairs: pl.DataFrame) -> pl.DataFrame:
    def differs(column: str) -> pl.Expr:
        return pl.col(column) != pl.col(column + "_")

    def of_shorter(column: str) -> pl.Expr:
        is_left = pl.col("first_length") <= pl.col("first_length_")
        return pl.when(is_left).then(column).otherwise(column + "_").alias(column)

    is_unequal = differs("first") & differs("run")
    return (
        pairs.select(
            "left",
            "right",
            *map(of_shorter, ("first", "first_length", "is_initial")),
            surname="head",
            more_surnames=pl.min_horizontal("surnames", "surnames_"),
            more_given=pl.min_horizontal("middles", "middles_"),
            is_reshaped=differs("whole"),
            is_recut=differs("whole") & differs("head"),
            is_run_together=~differs("run"),
            is_same=~differs("run") & ~differs("whole"),
            is_nickname=is_unequal & (of_shorter("first_length") > 1),
            is_barred=differs("suffix").fill_null(False) | (is_unequal & of_shorter("is_own")),
        )
        .remove("is_barred")
        .drop("is_barred")
    )


def _by_texts(pairs: pl.DataFrame) -> pl.DataFrame:
    reshaped = pairs.filter("is_reshaped", pl.col("given") != "", pl.col("given_") != "")
    aligned = pl.concat(
        [pairs.remove("is_reshaped"), _recut(reshaped, "", "_"), _recut(reshaped, "_", "")]
    ).with_columns(more_given=pl.min_horizontal(spaces(pl.col("given", "given_"))))
    is_plain = (pl.col("more_given") == 0) | pl.col("is_run_together")
    agreed = pl.concat([aligned.filter(is_plain), _with_agreeing_middles(aligned.remove(is_plain))])
    return agreed.filter(pl.col("pair").is_first_distinct()).sort("pair")


def _recut(pairs: pl.DataFrame, fixed: str, loose: str) -> pl.DataFrame:
    """Cut the `loose` name where the `fixed` one's surname begins, if the rest then agrees.

    So "Lezama, Jesús López" is read as "López Lezama, Jesús" beside "López, J.".
    """
    head, rest, fixed_rest = pl.col("head" + fixed), pl.col("rest"), pl.col("fixed_rest")
    in_full = pl.concat_str("given" + loose, "core" + loose, pl.lit(""), separator=" ")
    halves = in_full.str.splitn(" " + head + " ", 2).struct.rename_fields(["given" + loose, "rest"])
    return (
        pairs.with_columns(halves.struct.unnest(), fixed_rest=pl.col("core" + fixed) + " ")
        .with_columns(rest=head + " " + rest)
        .filter(rest.str.starts_with(fixed_rest) | fixed_rest.str.starts_with(rest))
        .with_columns(
            surname=head.hash(),
            more_surnames=pl.min_horizontal(spaces(rest), spaces(fixed_rest)) - 1,
        )
        .drop("rest", "fixed_rest")
    )


def _with_agreeing_middles(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs in which the middle names of one are, in order, among those of the other."""
    places = range(1, _MIDDLE_NAMES + 1)
    words = {f"{side}{i}": word(pl.col(side), i) for side in ("given", "given_") for i in places}
    fits = {
        f"{i}{j}": ours.str.starts_with(theirs) | theirs.str.starts_with(ours)
        for i in places
        for j in places
        for ours, theirs in [(pl.col(f"given{i}"), pl.col(f"given_{j}"))]
    }

    def within(few: str, i: int = 1, start: int = 1) -> pl.Expr:
        if i not in places:
            return pl.lit(True)
        return pl.any_horizontal(
            pl.col(f"{few}{i}").is_null(),
            *(
                pl.col(f"{i}{j}" if few == "given" else f"{j}{i}") & within(few, i + 1, j + 1)
                for j in places[start - 1 :]
            ),
        )

    compared = pairs.select(**words).with_columns(**fits)
    return pairs.filter(compared.select(within("given") | within("given_")).to_series())
