"""The tables of the user's decisions."""

from bibclust.analyses.analysis import TABLE, Analysis, Output
from bibclust.analyses.authors import corrections
from bibclust.analyses.decisions import log

ANALYSIS = Analysis(
    "Decisions",
    [
        Output(
            TABLE,
            "decisions",
            log.table,
            "Your decisions",
            "A row for each name, pin, correction and settled name: applied, lapsed or undone.",
            "number kind subject decision status reason",
        ),
        Output(
            TABLE,
            "author-corrections",
            corrections.table,
            "Corrections of authors",
            "A row for each correction in force.",
            "number name same_as records problem",
        ),
    ],
)
