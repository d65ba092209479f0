"""Making, reading and removing a study's mappings of its clusters onto taxonomies."""

import uuid
from dataclasses import replace
from pathlib import Path

import msgspec
import polars as pl

from bibclust.analyses.clusters import hierarchy
from bibclust.analyses.clusters.anchoring import anchor
from bibclust.analyses.decision import decide, undo
from bibclust.analyses.inputs import free_name, noting_inputs
from bibclust.analyses.study import Needs, Study, derived, stored, stored_table
from bibclust.analyses.taxonomy.choice import choose
from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.encoder import Encoder, model_name
from bibclust.analyses.taxonomy.mapper import map_clusters
from bibclust.analyses.taxonomy.pins import Pin, pins_of, renewed, with_pins
from bibclust.analyses.taxonomy.reading import read_taxonomy
from bibclust.analyses.taxonomy.recipes import Recipe, recipes, taxonomy_of, with_recipes
from bibclust.analyses.taxonomy.result import TaxonomyMap
from bibclust.analyses.taxonomy.sources import at_hand
from bibclust.core.cache import Tables
from bibclust.core.paths import Location
from bibclust.errors import InputError
from bibclust.files import open_file


@derived(Needs.DECISIONS | Needs.SCOPE)
def mapping(study: Study, name: str | None = None) -> TaxonomyMap:
    """The mapping called `name`, or the latest, or else the one that `add` would choose."""
    recipe = _recipe(study, name)
    tables = {part: rows.whole() for part, rows in _placed(study, *_makings(recipe)).items()}
    taxonomy, clusters = Taxonomy(tables.pop("concepts")), hierarchy.clusters(study)
    tables["positions"] = with_pins(tables["positions"], pins_of(study, recipe.name), taxonomy)
    is_shown = pl.col("cluster_id").is_in(clusters["cluster_id"].implode())
    return TaxonomyMap(
        name=recipe.name,
        title=recipe.title,
        reason=recipe.reason,
        model=recipe.model,
        notice=recipe.notice,
        taxonomy=taxonomy,
        **{part: rows.filter(is_shown) for part, rows in tables.items()},
        clusters=clusters,
        memberships=study.tree.memberships,
        records=study.records["doc_id", "year"],
    )


def add(
    study: Study, wanted: Location | None, semantic: bool, name: str | None, model: Location | None
) -> Study:
    """Make a mapping the latest. See `Project.map`."""
    recipe, concepts = _plan(study, wanted)
    if semantic or model is not None:
        recipe = replace(recipe, model=model_name(model), token=uuid.uuid4().hex)
    name = " ".join((name or "").split())
    recipe = replace(recipe, name=name or recipe.name)
    if (earlier := recipes(study).get(recipe.name)) and _differs(study, earlier, recipe, concepts):
        is_meant = bool(name) or (recipe.path is not None and recipe.path == earlier.path)
        study, notice = _making_way(study, earlier, keep=not is_meant)
        recipe = replace(recipe, notice=notice)
    others = [other for other in recipes(study).values() if other.name != recipe.name]
    tables = None if concepts is None else {recipe.table: concepts}
    study = with_recipes(study, [*others, recipe], tables)
    taxonomy = mapping(study).taxonomy  # now, so that a failure leaves the project as it was
    return noting_inputs(renewed(study, recipe.name, taxonomy), [recipe.path])


def remove(study: Study, name: str) -> Study:
    """Forget a mapping, and undo its pins."""
    name = _recipe(study, name).name
    study = with_recipes(study, (r for r in recipes(study).values() if r.name != name))
    return undo(study, pins_of(study, name))


def pin(study: Study, cluster_id: int, concept: str | None, name: str | None) -> Study:
    """Place a cluster on a concept, given by id or label. None withdraws its pin."""
    hierarchy.cluster(study, cluster_id)
    recipe = _recipe(study, name)
    if concept is None:
        return undo(study, [p for p in pins_of(study, recipe.name) if p.cluster_id == cluster_id])
    taxonomy = mapping(study, name).taxonomy
    node_id = taxonomy.find(str(concept))
    made = Pin.on(taxonomy, node_id, mapping=recipe.name, **anchor(study, cluster_id))
    return decide(study if recipes(study) else with_recipes(study, [recipe]), [made])


def _recipe(study: Study, name: str | None) -> Recipe:
    made = recipes(study)
    for recipe in reversed(made.values()) if made else [_default(study)]:
        if name in (None, recipe.name):
            return recipe
    listed = ", ".join(made) or "none; make one with `bibclust map`"
    raise InputError(f"There is no mapping called {name!r}. The project has: {listed}.")


def _default(study: Study) -> Recipe:
    source, title, reason = _choice(study).row(0)
    return Recipe(source, title, source, reason=reason)


@stored_table()
def _choice(study: Study) -> pl.DataFrame:
    source, reason = choose(study.corpus, study.tree)
    return pl.DataFrame({"source": source, "title": at_hand(study.corpus)[source], "why": reason})


def _plan(study: Study, wanted: Location | None) -> tuple[Recipe, pl.DataFrame | None]:
    """The recipe for a taxonomy and, if that is from a file, its concepts."""
    if wanted is None:
        return _default(study), None
    titles, made, path = at_hand(study.corpus), recipes(study), Path(wanted)
    if isinstance(wanted, str) and (source := wanted.strip().lower()) in titles:
        return Recipe(source, titles[source], source), None
    if path.is_file():
        stem = Path(path.name.removesuffix(".gz")).stem
        recipe = Recipe(
            f"{stem} (file)" if stem.lower() in titles else stem,
            path.name,
            None,
            reason=open_file(path).doubt,
            token=uuid.uuid4().hex,
            path=str(path.resolve()),
        )
        return recipe, read_taxonomy(path).concepts
    if old := made.get(str(wanted)):
        recipe = replace(old, model=None, notice=None, reason=None if old.source else old.reason)
        return recipe, study.snapshot.optional(old.table)
    raise InputError(
        f"{wanted} is not a file, nor one of the taxonomies at hand: {', '.join(titles | made)}."
    )


def _differs(study: Study, old: Recipe, new: Recipe, concepts: pl.DataFrame | None) -> bool:
    if old.source or concepts is None:
        return old.source != new.source
    return not study.snapshot.table(old.table).equals(concepts)


def _making_way(study: Study, earlier: Recipe, *, keep: bool) -> tuple[Study, str]:
    """Free a mapping's name for another taxonomy, and say how. Its pins also stay with the name."""
    if not keep:
        return study, f"It replaces the earlier mapping {earlier.name}, of {earlier.title}."
    made = recipes(study)
    aside = replace(earlier, name=free_name(earlier.name, made), notice=None)
    study = with_recipes(study, (made | {earlier.name: aside}).values())
    pins = pins_of(study, earlier.name)
    copies = [msgspec.structs.replace(pin, number=0, mapping=aside.name) for pin in pins]
    notice = f"The earlier mapping {earlier.name}, of another file, is kept as “{aside.name}”."
    return decide(study, copies), notice


def _makings(recipe: Recipe) -> tuple[str | None, str | None, str]:
    return recipe.source, recipe.model, recipe.token


@stored()
def _placed(study: Study, source: str | None, model: str | None, token: str) -> Tables:
    taxonomy = taxonomy_of(study, Recipe("", "", source, token=token))
    tables = map_clusters(study.corpus, study.tree, taxonomy, Encoder(model) if model else None)
    return tables | {"concepts": taxonomy.concepts}
