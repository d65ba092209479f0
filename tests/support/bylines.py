import polars as pl

from bibclust.core.corpus import Corpus


def with_bylines(*bylines, places=None, cited=(), links=()):
    """Records "d0", "d1", … by "Name; Name=id=id", then works cited under the names in `cited`."""
    count = len(bylines) + len(cited)
    documents = pl.DataFrame(
        {
            "doc_id": range(count),
            "key": [f"d{i}" for i in range(count)],
            "doi": [f"10.5555/x{i}" for i in range(count)],
            "is_record": [i < len(bylines) for i in range(count)],
            "first_author": [*[None] * len(bylines), *cited],
        }
    )
    rows = [
        (doc_id, position, author.split("=")[0], author.split("=")[1:] or None)
        for doc_id, byline in enumerate(bylines)
        for position, author in enumerate(byline.split("; "), 1)
    ]
    schema = {"doc_id": int, "position": int, "name": str, "ids": pl.List(str)}
    addresses = [(doc_id, 1, *place) for doc_id, place in enumerate(places or [])]
    return Corpus.of(
        documents=documents,
        authorships=pl.DataFrame(rows, schema, orient="row"),
        affiliations=pl.DataFrame(
            addresses, ["doc_id", "position", "affiliation", "country"], orient="row"
        ),
        citations=pl.DataFrame(sorted(links), ["citing_id", "cited_id"], orient="row"),
    )


def first_authors(corpus):
    """A letter for each document's first author: "aab" if the first two have the same."""
    firsts = corpus.authorships.filter(position=1)["author_id"]
    ids = [*firsts, *corpus.cited_authorships["author_id"]]
    return "".join(chr(97 + list(dict.fromkeys(ids)).index(i)) for i in ids)
