"""A project's mappings of its clusters onto taxonomies."""

import uuid
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from bibclust.errors import InputError, ProjectError
from bibclust.project import edits
from bibclust.project.base import ProjectBase
from bibclust.project.building import Location
from bibclust.project.store import CACHE, Change

if TYPE_CHECKING:
    from bibclust.analyses.taxonomy.result import TaxonomyMap

_NOTE = "mappings"
_PIN = "pin/"


@dataclass(frozen=True)
class _Recipe:
    """What the user asked for. The result is derived from it, and again when the tree changes."""

    name: str
    title: str
    source: str | None  # a taxonomy at hand, or None for a file, whose concepts the project keeps
    model: str | None = None
    reason: str | None = None
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def folder(self) -> str:
        return f"taxonomy/{self.token}"


class Mapping(ProjectBase):
    @property
    def taxonomies(self) -> dict[str, str]:
        """The names that `map` takes in place of a file, with their titles."""
        from bibclust.analyses.taxonomy.sources import at_hand

        return at_hand(self.corpus)

    @property
    def mappings(self) -> list[str]:
        """The names of the mappings that have been made, the latest last."""
        return [recipe.name for recipe in self._recipes()]

    def map(
        self,
        taxonomy: Location | None = None,
        *,
        semantic: bool = False,
        name: str | None = None,
        model: Location | None = None,
    ) -> "TaxonomyMap":
        """Place the clusters on a taxonomy, and keep the mapping as the latest.

        `taxonomy` is one of `taxonomies`, a file, or the name of an earlier mapping. Without it the
        most informative one at hand is taken, and the result's `reason` says why. `semantic` adds
        sentence embeddings, from the folder or Hugging Face name `model` if one is given.
        The mapping replaces any other of the same `name` (by default the taxonomy's) and keeps
        that one's pins.
        """
        recipe, concepts = self._plan(taxonomy)
        if semantic or model is not None:
            from bibclust.analyses.taxonomy.encoder import model_name

            recipe = replace(recipe, model=model_name(model))
        recipe = replace(recipe, name=" ".join((name or "").split()) or recipe.name)
        self._derive(recipe, concepts)  # first, so that a failure leaves the project as it was
        self._keep(recipe, concepts)
        return self.mapping(recipe.name)

    def mapping(self, name: str | None = None) -> "TaxonomyMap":
        """The mapping called `name`, or the latest. If there is none yet, `map()` makes one.

        Mappings follow `add` and `recluster` by themselves.
        """
        recipe = self._recipe(name) if self.mappings else self._first_recipe(name)
        also = ["labels", edits.TABLE]
        return self.memo(recipe.folder, lambda: self._assemble(recipe), also=also)

    def pin(self, cluster_id: int, node_id: str | None, name: str | None = None) -> None:
        """Place a cluster on a concept, given by id or label, whatever the evidence says.

        None withdraws the pin. Pins survive `add` and `recluster`.
        """
        mapping = self.mapping(name)
        concept = None if node_id is None else mapping.taxonomy.find(str(node_id))
        self.edit_cluster(cluster_id, _PIN + mapping.name, concept)

    def remove_mapping(self, name: str) -> None:
        """Forget a mapping and its pins."""
        with self.store.change() as change:
            recipe = self._recipe(name)
            self._drop(change, recipe.name)
            is_kept = pl.col("field") != _PIN + recipe.name
            change.tables[edits.TABLE] = edits.stored(self.store).filter(is_kept)

    def _recipes(self) -> list[_Recipe]:
        return [_Recipe(**fields) for fields in self.store.notes.get(_NOTE, [])]

    def _recipe(self, name: str | None) -> _Recipe:
        for recipe in reversed(self._recipes()):
            if name in (None, recipe.name):
                return recipe
        made = ", ".join(self.mappings) or "none; make one with `bibclust map`"
        raise InputError(f"There is no mapping called {name!r}. The project has: {made}.")

    def _first_recipe(self, name: str | None) -> _Recipe:
        recipe = self.memo("first_mapping", lambda: self._plan(None)[0])
        if name in (None, recipe.name):
            try:
                self._keep(recipe, None, only_if_first=True)
            except ProjectError:  # a project that cannot be written is still shown
                return recipe
        return self._recipe(name)

    def _plan(self, wanted: Location | None) -> tuple[_Recipe, pl.DataFrame | None]:
        """The recipe for a taxonomy and, if that is from a file, its concepts."""
        from bibclust.analyses.taxonomy.choice import choose
        from bibclust.analyses.taxonomy.reading import read_taxonomy
        from bibclust.files import open_file

        at_hand = self.taxonomies
        if wanted is None:
            source, reason = choose(self.corpus, self.tree)
            return _Recipe(source, at_hand[source], source, reason=reason), None
        path = Path(wanted)
        if isinstance(wanted, str) and (source := wanted.strip().lower()) in at_hand:
            return _Recipe(source, at_hand[source], source), None
        if path.is_file():
            name = Path(path.name.removesuffix(".gz")).stem
            concepts = read_taxonomy(path).concepts
            return _Recipe(name, path.name, None, reason=open_file(path).doubt), concepts
        if wanted in self.mappings:
            old = self._recipe(str(wanted))
            if old.source:
                return _Recipe(old.name, old.title, old.source), None
            return _Recipe(old.name, old.title, None, reason=old.reason), self.store.table(
                old.folder
            )
        raise InputError(
            f"{wanted} is not a file, nor one of the taxonomies at hand: "
            f"{', '.join(dict.fromkeys([*at_hand, *self.mappings]))}."
        )

    def _keep(
        self, recipe: _Recipe, concepts: pl.DataFrame | None, *, only_if_first: bool = False
    ) -> None:
        with self.store.change() as change:
            if not (only_if_first and self.mappings):
                self._drop(change, recipe.name)
                change.notes[_NOTE].append(asdict(recipe))
                change.tables[recipe.folder] = concepts

    def _drop(self, change: Change, name: str) -> None:
        recipes = self._recipes()
        change.notes[_NOTE] = [asdict(recipe) for recipe in recipes if recipe.name != name]
        for recipe in recipes:
            if recipe.name == name:
                change.stale += [recipe.folder, CACHE + recipe.folder]

    def _derive(self, recipe: _Recipe, concepts: pl.DataFrame | None = None) -> str:
        def build() -> dict[str, pl.DataFrame]:
            from bibclust.analyses.taxonomy.concepts import Taxonomy
            from bibclust.analyses.taxonomy.encoder import Encoder
            from bibclust.analyses.taxonomy.mapper import map_clusters
            from bibclust.analyses.taxonomy.sources import named

            if recipe.source is not None:
                taxonomy = named(recipe.source, self.corpus)
            else:
                taxonomy = Taxonomy(
                    self.store.table(recipe.folder) if concepts is None else concepts
                )
            encoder = Encoder(recipe.model) if recipe.model else None
            tables = map_clusters(self.corpus, self.tree, taxonomy, encoder)
            return tables | {"concepts": taxonomy.concepts}

        return self.cached(recipe.folder, build)

    def _assemble(self, recipe: _Recipe) -> "TaxonomyMap":
        from bibclust.analyses.taxonomy.concepts import Taxonomy
        from bibclust.analyses.taxonomy.result import TaxonomyMap, with_pins

        prefix = self._derive(recipe)
        concepts, candidates, positions, evidence = (
            self.store.table(prefix + part)
            for part in ("concepts", "candidates", "positions", "evidence")
        )
        return TaxonomyMap(
            name=recipe.name,
            title=recipe.title,
            reason=recipe.reason,
            model=recipe.model,
            taxonomy=Taxonomy(concepts),
            candidates=candidates,
            positions=with_pins(positions, self.cluster_edits(_PIN + recipe.name), concepts),
            evidence=evidence,
            clusters=self.clusters,
            memberships=self.tree.memberships,
            corpus=self.corpus,
        )
