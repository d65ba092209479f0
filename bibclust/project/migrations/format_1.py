"""From format 1, which kept each kind of decision in a table of its own, by ids and positions."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import polars as pl
from msgspec.structs import replace

from bibclust.analyses import decision, inputs
from bibclust.analyses.authors.corrections import AuthorCorrection
from bibclust.analyses.clusters.anchoring import anchor
from bibclust.analyses.clusters.hierarchy import ClusterName
from bibclust.analyses.groups.requests import POPULATION, ROSTER, SettledName
from bibclust.analyses.study import Study
from bibclust.analyses.taxonomy.pins import Pin
from bibclust.analyses.taxonomy.recipes import recipes, taxonomy_of
from bibclust.core.cache import Cache, Tables, digest
from bibclust.core.corpus import SCHEMAS, Corpus
from bibclust.core.schema import conform
from bibclust.core.snapshot import LazyTable, Plan, Snapshot, file_stem
from bibclust.ingest import kept
from bibclust.ingest.authors import Corrected
from bibclust.project.migrations import format_1_people

_DROPPED = "cache/", "ingest/", "cluster_edits", "author_corrections", "settled_names"


def upgraded(old: Snapshot) -> Snapshot:
    """Each new table is worked out when it is first read."""
    corpus = Corpus(cache(lambda name: conform(old.optional(name), SCHEMAS[name])))
    people = cache(lambda: format_1_people.people(corpus, old.optional("author_corrections")))
    lists = [name for name in old.tables if name.startswith((ROSTER, POPULATION))]
    state = kept.state_of(Corpus.of()) if "ingest/versions" in old.tables else {}
    origin = repr(sorted(table.version for table in old.tables.values()))

    @cache
    def rosters() -> Tables:
        return {name: format_1_people.roster(corpus, old.table(name)) for name in lists}

    @cache
    def ingested() -> Tables:
        names = [file["name"] for file in old.notes["files"]]
        state, added = kept.from_format_1(corpus, old.under("ingest/"), names)
        return {f"ingest/{name}": table for name, table in state.items()} | added

    def decisions() -> Tables:
        made = [*_on_clusters(Study(new, Cache()), old), *_on_people(old, people, rosters)]
        numbered = (replace(each, number=number) for number, each in enumerate(made, 1))
        return {decision.TABLE: decision.encoded(numbered)}

    def deferred(names: Iterable[str], build: Callable[[], Tables]) -> dict[str, LazyTable]:
        def read(name: str, plan: Plan) -> pl.DataFrame:
            return plan(build()[name].lazy()).collect()

        # The same at each opening, so that what is derived from them can be cached.
        stems = {name: file_stem(name, digest((origin, name), 32)) for name in names}
        return {name: LazyTable(stems[name], partial(read, name)) for name in stems}

    tables = (
        {name: table for name, table in old.tables.items() if not name.startswith(_DROPPED)}
        | deferred(["authors", "authorships", "merged_people"], lambda: people().corpus.tables())
        | deferred(["duplicates", "former_keys", *(f"ingest/{name}" for name in state)], ingested)
        | deferred(lists, rosters)
        | deferred([decision.TABLE], decisions)
    )
    notes = {
        "project_id": "format 1",
        "tree_id": old.tables["clusters"].version,
        inputs.NOTE: dict.fromkeys(_input_names(old)),
    }
    new = Snapshot(tables, {**old.notes, **notes})
    return new


def _input_names(old: Snapshot) -> Iterator[str]:
    """Format 1 kept no paths. A file within an archive is named after that."""
    for file in old.notes["files"]:
        yield from file["name"].split("/") if file["format"] else ()
    yield from (m["title"] for m in old.notes.get("mappings", []) if m["source"] is None)
    for name in (name for name in old.tables if name.startswith((ROSTER, POPULATION))):
        yield from (place.rpartition(", ")[0] for place in old.table(name)["place"].head(1))


def _on_clusters(study: Study, old: Snapshot) -> Iterator[decision.Decision]:
    edits = old.optional("cluster_edits")
    for cluster_id, field, value, members in [] if edits is None else edits.rows():
        if cluster_id is not None:
            place = anchor(study, cluster_id)
        else:
            keys = study.corpus.documents["key"].gather(members).to_list()
            place = {"records": keys, "level": 0, "label": "no longer known", "cluster_id": None}
        if field == "label":
            yield ClusterName(name=value, **place)
            continue
        recipe = recipes(study)[field.removeprefix("pin/")]
        taxonomy = taxonomy_of(study, recipe)
        if value in taxonomy.rows:
            yield Pin.on(taxonomy, value, mapping=recipe.name, **place)
        else:  # only its id is left of the concept
            concept = json.dumps({"path": [value], "id": value, "is_unique": False, "nearby": {}})
            yield Pin(mapping=recipe.name, concept=concept, path=[value], **place)


def _on_people(
    old: Snapshot, people: Callable[[], Corrected], rosters: Callable[[], Tables]
) -> Iterator[decision.Decision]:
    if "author_corrections" in old.tables:
        for outcome in people().outcomes:
            yield AuthorCorrection(correction=outcome.correction, problem=outcome.problem)
    if (settled := old.optional("settled_names")) is not None:
        for one in format_1_people.settlements(people().corpus, settled, list(rosters().values())):
            yield SettledName(settlement=one)
