"""The user's own places for clusters, whatever the evidence says."""

from collections.abc import Hashable, Sequence
from typing import Any, ClassVar, Self

import polars as pl
from msgspec.structs import asdict

from bibclust.analyses.clusters.anchoring import ClusterDecision
from bibclust.analyses.decision import in_force, rewritten
from bibclust.analyses.study import Study
from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.analyses.taxonomy.recipes import recipes, taxonomy_of
from bibclust.core.schema import ID


class Pin(ClusterDecision, frozen=True, kw_only=True):
    KIND: ClassVar[str] = "pin"

    mapping: str
    concept: str
    """As `Taxonomy.anchor` gives it."""
    path: list[str]

    @classmethod
    def on(cls, taxonomy: Taxonomy, node_id: str, **fields: Any) -> Self:
        path = taxonomy.concepts["path"][taxonomy.rows[node_id]].to_list()
        fields.update(concept=taxonomy.anchor(node_id), path=path)
        return cls(**fields)

    def in_words(self) -> tuple[str, str]:
        return self.subject, f"{' > '.join(self.path)} in {self.mapping}"

    def question(self, study: Study) -> Hashable:
        return None if self.cluster_id is None else (self.mapping, self.cluster_id)

    @classmethod
    def problems(cls, study: Study, decisions: Sequence[Self]) -> list[str | None]:
        return [decision.lapse or decision._missing(study) for decision in decisions]

    def _missing(self, study: Study) -> str | None:
        if (recipe := recipes(study).get(self.mapping)) is None:
            return f"The mapping {self.mapping} has been removed."
        if taxonomy_of(study, recipe).anchored(self.concept) is None:
            return f"{recipe.title} no longer has this concept."
        return None


def pins_of(study: Study, mapping: str) -> list[Pin]:
    return [pin for pin in in_force(study, Pin) if pin.mapping == mapping]


def renewed(study: Study, mapping: str, taxonomy: Taxonomy) -> Study:
    """Anchor a mapping's pins in a new version of its taxonomy, so that they follow the next."""
    found = ((pin, taxonomy.anchored(pin.concept)) for pin in pins_of(study, mapping))
    pins = [Pin.on(taxonomy, node_id, **asdict(pin)) for pin, node_id in found if node_id]
    return rewritten(study, pins) if pins else study


def with_pins(positions: pl.DataFrame, pins: Sequence[Pin], taxonomy: Taxonomy) -> pl.DataFrame:
    """Lay pins over computed positions."""
    places = [(pin.cluster_id, taxonomy.anchored(pin.concept)) for pin in pins]
    schema = {"cluster_id": ID, "node_id": pl.String}
    pinned = pl.DataFrame(places, schema, orient="row").drop_nulls()
    free = positions.join(pinned, on="cluster_id", how="anti", maintain_order="left")
    both = [free.with_columns(is_pinned=False), pinned.with_columns(score=1.0, is_pinned=True)]
    return pl.concat(both).sort("cluster_id", maintain_order=True)
