"""A small project whose text would be a formula, markup or a syntax error if it were let loose."""

from support.studies import Paper, make_study

SCRIPT = "</script><script>window.ran = 1</script>"
QUOTED = 'It\'s "odd", {50% & \\more}; $x_1$'
ELM = [(1, "<b>Elm</b> College", "GB")]
PAPERS = [
    Paper("Varga, Ilona; Ada van Dam", 2000, 9, (5,), 0, ELM, "=1+1"),
    Paper("Varga, Ilona; Byron AK; Ada van Dam", 2001, 2, (0, 2, 5), 0, ELM, SCRIPT),
    Paper("Byron AK", 2002, None, (0, 1, 5), 1, (), QUOTED),
    Paper(
        "Birch and Oak Consortium; 王小明", 2003, 0, (0, 2), 2, (), "Bell\x07 in\nDNA\uffff 漢字"
    ),
    Paper("=Varga, Imre", 2003, None, (), -1, (), "Alone"),
]
"""Clusters 0 and 1 are broad. Under 0 are 2 (papers 0, 1) and 3 (paper 2); under 1 is 4."""


def make_exportable(papers=PAPERS, cited_works=("Older, Olga",), folder=None):
    return make_study(papers, cited_works, folder=folder)
