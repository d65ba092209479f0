"""The mappings that the user asked for. Their results are derived, and follow the tree."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

import polars as pl

from bibclust.analyses.study import Study, derived
from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.sources import named

_NOTE = "mappings"


@dataclass(frozen=True)
class Recipe:
    name: str
    title: str
    source: str | None
    """A taxonomy at hand; None for a file, whose concepts the project keeps."""
    model: str | None = None
    reason: str | None = None
    token: str = ""
    """Tells a file's concepts, and what a model made of them, from those of an earlier one."""
    path: str | None = None
    notice: str | None = None

    @property
    def table(self) -> str:
        return f"taxonomy/{self.token}"


def recipes(study: Study) -> dict[str, Recipe]:
    """By name, the latest last."""
    return {fields["name"]: Recipe(**fields) for fields in study.snapshot.notes.get(_NOTE, [])}


def with_recipes(
    study: Study, kept: Iterable[Recipe], concepts: dict[str, pl.DataFrame] | None = None
) -> Study:
    """The study with just these mappings. `concepts` are the tables of those that are new."""
    kept = list(kept)
    unused = {old.table for old in recipes(study).values()} - {recipe.table for recipe in kept}
    tables = dict.fromkeys(unused) | (concepts or {})
    return study.changed(tables, **{_NOTE: [asdict(recipe) for recipe in kept]})


def taxonomy_of(study: Study, recipe: Recipe) -> Taxonomy:
    return _taxonomy(study, recipe.source, recipe.table)


@derived()
def _taxonomy(study: Study, source: str | None, table: str) -> Taxonomy:
    return Taxonomy(study.snapshot.table(table)) if source is None else named(source, study.corpus)
