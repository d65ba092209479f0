"""Finding the pairs of names that can mean one person, without trying all pairs."""

from importlib.resources import files

import polars as pl

from bibclust.names.parsing import PARTICLE, UNSPACED

_MOST_FORMS = 64  # of one surname and first name, the shortest so many may abbreviate the others
_MIDDLE_NAMES = 3
_SYLLABLE = "^(?:[zcs]h|[b-df-hj-np-tw-z])[aeiou]{1,3}(?:ng?)?$"
_NICKNAMES = [
    (short, line.split()[0])
    for line in files(__package__).joinpath("nicknames.txt").read_text("utf-8").splitlines()
    for short in line.split()[1:]
]


def match_keys(names: pl.DataFrame) -> pl.DataFrame:
    """Parsed names in the form in which they are compared, with "oe" as "o" and so on.

    `whole` is the surname without spaces, `core` its words without particles and `head` the first
    of those. `first` is the first given name or initial, and `given` all of them.
    """
    surname, given = pl.col("surname"), pl.col("given")
    particles = rf"\b(?:{PARTICLE} )+"
    return (
        names.lazy()
        .with_columns(_without_umlauts(surname), _without_umlauts(given))
        .with_columns(given.str.replace_all(r" (?:de|del|la|las|los|da|das|do|dos)\b", ""))
        .select(
            "given",
            "suffix",
            whole=surname.str.replace_all(" ", "", literal=True),
            core=pl.when(given == "")
            .then(surname)
            .otherwise(surname.str.replace_all(particles, "")),
            first=_word(given, 0),
        )
        .with_columns(head=_word(pl.col("core"), 0))
        .collect()
    )


def matches(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """The pairs of parsed names that can mean one person, by row numbers `left` and `right`.

    Given names may be shortened or, after the first, left out. A surname may lack its particles or
    one of two parts, or be cut in the wrong place. A bare surname matches only itself.

    `is_same` marks names that differ at most in spacing and umlauts. What both names state is in
    `surname` (one word), `first` (a name or initial), and the counts `more_surnames` and
    `more_given`. `is_reshaped` marks unequal surnames, `is_recut` those that also begin with
    different words, and `is_nickname` unequal first names.
    """
    keys = match_keys(left)
    return matching_keys(keys, keys if right is left else match_keys(right))


def matching_keys(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """`matches`, for names whose `match_keys` are at hand."""
    ours = _entries(left)
    if right is left:
        pairs = other_way = _candidates(ours, ours)
    else:
        theirs = _entries(right).join(ours, on="word", how="semi")
        ours = ours.join(theirs, on="word", how="semi")
        pairs, other_way = _candidates(ours, theirs), _candidates(theirs, ours)
    pairs = pl.concat([pairs, other_way.select(left="right", right="left")])
    packed = pairs.select(pl.col("left").cast(pl.Int64) * 2**32 + pl.col("right")).to_series()
    packed = packed.sort().unique(maintain_order=True)
    pairs = pl.DataFrame({"left": packed // 2**32, "right": packed % 2**32}).cast(pl.UInt32)
    theirs = right[pairs["right"]].rename(lambda column: column + "_")
    return _compared(pairs.hstack(left[pairs["left"]]).hstack(theirs))


def _without_umlauts(text: pl.Expr) -> pl.Expr:
    # "Xue" and "Yue" are syllables of Chinese names, and no umlauts.
    return text.str.replace_all(r"(^[aou]|[^xyq][aou])e([a-z])", "$1$2")


def _word(text: pl.Expr, index: int) -> pl.Expr:
    return text.str.split_exact(" ", index).struct[index]


def _entries(names: pl.DataFrame) -> pl.DataFrame:
    """Each name under every word that may be its surname."""
    names = names.with_row_index("row").drop_nulls("whole")
    given, core = pl.col("given"), pl.col("core")
    several = names.filter((given != "") & ((core != pl.col("whole")) | given.str.contains(" ..")))
    words = pl.concat_list(core.str.split(" "), given.str.split(" ").list.slice(1))
    others = several.select("row", "first", "given", word=words).explode("word")
    others = others.filter(pl.col("word").str.len_chars() > 1)
    entries = pl.concat([names.select("row", "first", "given", word="whole"), others])
    # "Xiao-Ming" is also listed as "Xiaoming".
    hyphenated = entries.filter(pl.col("first").str.contains(_SYLLABLE), given.str.contains(" .."))
    return pl.concat([entries, hyphenated.with_columns(first=given.str.replace_all(" ", ""))])


def _candidates(ours: pl.DataFrame, theirs: pl.DataFrame) -> pl.DataFrame:
    """Pairs with a surname word in common, where the left first name may stand for the right."""
    length = pl.col("given").str.len_bytes().alias("length")
    place = pl.struct(length, "given").rank("dense").over("word", "first")
    is_crowded = pl.len().over(pl.col("word").hash() ^ pl.col("first").hash(1)) > _MOST_FORMS
    surplus = ours.filter(is_crowded).filter(place > _MOST_FORMS)
    forms = _short_forms(theirs["first"].unique()).join(
        ours.select(short="first").unique(), on="short"
    )
    found = (
        theirs.join(forms, on="first")
        .select("word", first="short", right="row")
        .join(ours.join(surplus, on=["row", "word"], how="anti"), on=["word", "first"])
    )
    equal = surplus.join(theirs.rename({"row": "right"}), on=["word", "given"])
    return pl.concat(part.select(left="row", right="right") for part in (found, equal))


def _short_forms(firsts: pl.Series) -> pl.DataFrame:
    """Each first name with itself, its initial, its beginnings and its nicknames, as `short`."""
    first = pl.col("first")
    table = firsts.to_frame("first")
    spelt = table.filter(~first.str.normalize("NFC").str.contains(UNSPACED))
    nicknames = pl.DataFrame(_NICKNAMES, schema=["short", "first"], orient="row")
    short = pl.col("short")
    beginnings = pl.concat(spelt.with_columns(short=first.str.head(n)) for n in range(1, 8))
    # "Jian" and "Daniel" are names of their own, and not short for "Jianbo" and "Daniela".
    rest = first.str.strip_prefix(short)
    is_own = short.str.contains(_SYLLABLE) & rest.str.contains(_SYLLABLE)
    is_own |= (short.str.len_chars() > 1) & rest.is_in(["a", "e"])
    return pl.concat(
        [
            table.with_columns(short=first),
            beginnings.filter(~is_own),
            nicknames.select(_without_umlauts(first), "short"),
        ]
    ).unique()


def _compared(pairs: pl.DataFrame) -> pl.DataFrame:
    """Keep the pairs that agree. Columns of the right name end in an underscore."""
    given, given_ = pl.col("given"), pl.col("given_")
    first, first_ = pl.col("first"), pl.col("first_")
    pairs = pairs.filter((pl.col("suffix") == pl.col("suffix_")).fill_null(True)).with_columns(
        is_reshaped=pl.col("whole") != pl.col("whole_"),
        is_recut=(pl.col("whole") != pl.col("whole_")) & (pl.col("head") != pl.col("head_")),
        is_run_together=given.str.replace_all(" ", "", literal=True)
        == given_.str.replace_all(" ", "", literal=True),
        more_surnames=pl.min_horizontal(
            pl.col("core", "core_").str.count_matches(" ", literal=True)
        ),
    )
    reshaped = pairs.filter("is_reshaped", given != "", given_ != "")
    aligned = pl.concat(
        [pairs.filter(~pl.col("is_reshaped")), _recut(reshaped, "", "_"), _recut(reshaped, "_", "")]
    ).with_columns(
        more_given=pl.min_horizontal(pl.col("given", "given_").str.count_matches(" ", literal=True))
    )
    is_plain = (pl.col("more_given") == 0) | pl.col("is_run_together")
    agreed = pl.concat(
        [aligned.filter(is_plain), _with_agreeing_middles(aligned.filter(~is_plain))]
    )
    shorter = pl.when(first.str.len_bytes() <= first_.str.len_bytes()).then(first).otherwise(first_)
    is_unequal = (first != first_) & ~pl.col("is_run_together")
    return (
        agreed.filter(~(is_unequal & (shorter.str.len_chars() == 2) & ~_is_known_short(shorter)))
        .select(
            "left",
            "right",
            "more_surnames",
            "more_given",
            "is_reshaped",
            "is_recut",
            surname="head",
            first=shorter,
            is_same=pl.col("is_run_together") & ~pl.col("is_reshaped"),
            is_nickname=is_unequal & (shorter.str.len_chars() > 1),
        )
        .sort("left", "right", maintain_order=True)
        .filter((pl.col("left").diff().ne_missing(0)) | (pl.col("right").diff().ne_missing(0)))
    )


def _is_known_short(word: pl.Expr) -> pl.Expr:
    """Two letters that shorten a name, as "Th." and "Ed" do and "Yi" does not."""
    return word.is_in(["ch", "th", "ph", "sh", "zh", "kh", "ed", "al", "jo"])


def _recut(pairs: pl.DataFrame, fixed: str, loose: str) -> pl.DataFrame:
    """Cut the `loose` name where the `fixed` one's surname begins, if the rest then agrees.

    So "Lezama, Jesús López" is read as "López Lezama, Jesús" beside "López, J.".
    """
    head = pl.col("head" + fixed)
    in_full = pl.concat_str("given" + loose, "core" + loose, pl.lit(""), separator=" ")
    halves = in_full.str.splitn(" " + head + " ", 2)
    rest, fixed_rest = head + " " + halves.struct[1], pl.col("core" + fixed) + " "
    return pairs.filter(
        rest.str.starts_with(fixed_rest) | fixed_rest.str.starts_with(rest)
    ).with_columns(
        halves.struct[0].alias("given" + loose),
        head=head,
        more_surnames=pl.min_horizontal(
            side.str.count_matches(" ", literal=True) - 1 for side in (rest, fixed_rest)
        ),
    )


def _with_agreeing_middles(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs in which the middle names of one are, in order, among those of the other."""
    places = range(1, _MIDDLE_NAMES + 1)
    words = {f"{side}{i}": _word(pl.col(side), i) for side in ("given", "given_") for i in places}

    def within(few: str, many: str, i: int = 1, start: int = 1) -> pl.Expr:
        if i not in places:
            return pl.lit(True)
        ours = pl.col(f"{few}{i}")
        return pl.any_horizontal(
            ours.is_null(),
            *(
                (ours.str.starts_with(theirs) | theirs.str.starts_with(ours))
                & within(few, many, i + 1, j + 1)
                for j in places[start - 1 :]
                for theirs in [pl.col(f"{many}{j}")]
            ),
        )

    agree = within("given", "given_") | within("given_", "given")
    return pairs.with_columns(**words).filter(agree).drop(words)
