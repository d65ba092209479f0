"""Words of titles, keywords and abstracts, cut and stemmed in one way for every use."""

from bibclust.text.terms import Terms, count_terms, grown_terms, record_terms, record_texts
from bibclust.text.words import STOP_WORDS, fold, stem, words

__all__ = [
    "STOP_WORDS",
    "Terms",
    "count_terms",
    "fold",
    "grown_terms",
    "record_terms",
    "record_texts",
    "stem",
    "words",
]
