"""The smallest and oddest collections, with what is true of each."""

from dataclasses import dataclass, field

HEADER = "id,title,authors,year,references\n"
QUILL, LIND, OKAFOR = "Marta Quill", "Åsa Lind", "Ben Okafor"
ROSTER = f"group,name\nGlass,{QUILL}\nGlass,王小明\nAway,Nils Nobody\n"


@dataclass(frozen=True)
class Case:
    text: str
    records: int
    citations: int = 0
    placed: int = 0
    authors: dict = field(default_factory=dict)
    """Papers, local citations, those without self-citations, and h."""
    word: str = "glass"
    found: str = ""
    """The keys of the records with that word."""
    is_scored: bool = False
    first_year: int | None = 2001


def table(*rows):
    return HEADER + "".join(f"{row}\n" for row in rows)


CASES = {
    "no records": Case(table(), 0, first_year=None),
    "one record": Case(
        table(f"a,Glass beads,{QUILL},2001,"), 1, authors={QUILL: (1, 0, 0, 0)}, found="a"
    ),
    "no links": Case(
        table(f"a,Glass beads,{QUILL},2001,", f"b,Shell middens,{LIND},2002,"),
        2,
        authors=dict.fromkeys([QUILL, LIND], (1, 0, 0, 0)),
        found="a",
    ),
    "identical records": Case(
        table(*(f"{key},Glass beads,{QUILL},2001,x; y" for key in "abcd")),
        4,
        citations=8,
        placed=4,
        authors={QUILL: (4, 0, 0, 0)},
        found="abcd",
    ),
    "self-citations": Case(
        table(
            f"a,Glass beads,{QUILL},2001,a",
            f"b,Glass kilns,{QUILL},2002,a; b",
            f"c,Glass trade,{QUILL},2003,a; b; c",
        ),
        3,
        citations=3,
        placed=3,
        authors={QUILL: (3, 3, 0, 1)},
        found="abc",
    ),
    "a cycle": Case(
        table(
            f"a,Glass beads,{QUILL},2001,b",
            f"b,Glass kilns,{LIND},2001,c",
            f"c,Iron slag,{OKAFOR},2001,a",
        ),
        3,
        citations=3,
        placed=3,
        authors=dict.fromkeys([QUILL, LIND, OKAFOR], (1, 1, 1, 1)),
        found="ab",
        is_scored=True,
    ),
    "no years": Case(
        table(f"a,Glass beads,{QUILL},,", f"b,Glass kilns,{LIND},,a"),
        2,
        citations=1,
        placed=2,
        authors={QUILL: (1, 1, 1, 1), LIND: (1, 0, 0, 0)},
        found="ab",
        is_scored=True,
        first_year=None,
    ),
    "no authors": Case(
        table("a,Glass beads,,2001,", "b,Glass kilns,,2002,a"),
        2,
        citations=1,
        placed=2,
        found="ab",
        is_scored=True,
    ),
    "non-Latin text": Case(
        table(
            "a,玻璃珠的贸易研究,王小明,2001,",
            "б,Стеклянные бусы,Анна Иванова; 王小明,2002,a",
            "ج,تجارة الزجاج,محمد علي,2003,a; б",
        ),
        3,
        citations=3,
        placed=3,
        authors={"王小明": (2, 3, 2, 1), "Анна Иванова": (1, 1, 1, 1), "محمد علي": (1, 0, 0, 0)},
        word="贸易",
        found="a",
        is_scored=True,
    ),
    "an edge list": Case(
        "citing,cited\nb,a\nc,a\nc,b\n", 3, citations=3, placed=3, is_scored=True, first_year=None
    ),
}
