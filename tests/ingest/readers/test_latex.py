import polars as pl
import pytest

from bibclust.ingest.readers.latex import plain_text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"M{\"u}ller, \'{E}mile; Garc\'\i a, Mar{\'{\i}}a", "Müller, Émile; García, María"),
        (r"Dvo\v r\'ak, Sz\H{o}ke, Gon\c{c}alves", "Dvořák, Szőke, Gonçalves"),
        (r"{\O}deg{\aa}rd, Wei\ss{} and Y{\i}ld{\i}z", "Ødegård, Weiß and Yıldız"),
        (r"\emph{In vivo} \omega-3 \textless 5\% \& \LaTeX", "In vivo ω-3 <5% & LaTeX"),
        (r"\url{a.example} \cite{b} \frac \today\unknown{c}", "a.example b c"),
        ("50% of R&D costs $5, ``they'' say", '50% of R&D costs $5, "they" say'),
    ],
)
def test_plain_text(latex, text):
    assert plain_text(pl.Series([latex, None])).to_list() == [text, None]
