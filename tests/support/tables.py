import polars as pl


def write_records(path, *rows):
    """A plain table from rows of id, title, authors and references."""
    schema = dict.fromkeys(["id", "title", "authors", "references"], pl.String)
    pl.DataFrame(rows, schema=schema, orient="row").write_csv(path)
    return path


def two_topics(path):
    """Four papers on glass and four on middens. Only g1 cites the work "Lone", and s4 cites g1."""
    return write_records(
        path,
        ("g1", "Glass beads of the delta", "Quill, Ada; Marsh, Bo", "Lone; Furnace"),
        ("g2", "Glass beads and their furnaces", "Quill, Ada", "g1; Furnace"),
        ("g3", "Colour in glass beads", "Quill, Ada", "g1; g2; Furnace; Common"),
        ("g4", "Trade in glass beads", "Reed, Cy", "g1; g2; g3"),
        ("s1", "Shell middens on the coast", "Tarn, Di", "Tides"),
        ("s2", "Dating shell middens", "Tarn, Di", "s1; Tides"),
        ("s3", "Fish bones in shell middens", "Vale, Ed", "s1; s2; Tides; Common"),
        ("s4", "Shell middens and seasons", "Wick, Flo", "s1; s2; s3; g1"),
    )
