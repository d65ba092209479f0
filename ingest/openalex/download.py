"""A download in stages: the works asked for, those they cite, and those that cite them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field

import polars as pl

from bibclust.errors import LimitError
from bibclust.ingest.openalex import lookups
from bibclust.ingest.openalex.client import CREDIT, Json, Parameters, credits_of, narrowed
from bibclust.ingest.openalex.enrichment import ExportedRecords, found_by_title
from bibclust.ingest.openalex.ids import short
from bibclust.ingest.openalex.lookups import Missing
from bibclust.ingest.openalex.query import WorksQuery
from bibclust.ingest.openalex.session import FIELDS, Session, WorkList
from bibclust.progress import announce

ASKED, CITED, CITING = range(3)
_TITLES = ("works asked for", "works they cite", "works that cite them")
_AUTHORS_LISTED = 100
_EVERYTHING = {"select": FIELDS}
_LINK = "https://openalex.org/"
_FILTER_SYNTAX = frozenset(",|+!")


@dataclass(frozen=True)
class Estimate:
    """What a stage is expected to bring, at most, and to cost."""

    stage: str
    works: int
    dollars: float


@dataclass
class Download:
    """Each step may be repeated from the start: what the journal has is not asked for again."""

    session: Session
    max_cost: float
    dry_run: bool
    on_estimate: Callable[[Estimate], None] | None
    estimates: list[Estimate] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)
    _new_ids: dict[str, str] = field(default_factory=dict)
    _new_dois: dict[str, str] = field(default_factory=dict)
    _unmerged: set[str] = field(default_factory=set)

    def get_asked(self, query: WorksQuery, roster: pl.DataFrame | None) -> None:
        institutions = lookups.institution_ids(self.session, query.institutions)
        base, dois = _narrowing(query, institutions), {f"doi:{doi}" for doi in query.dois}
        if query.names_works or roster is not None:
            listings = self._of_people(base, query, roster, institutions) + self._of_ids(base, dois)
        else:
            listings = [self.session.counted(base)]
        if self._get(ASKED, listings):
            self._follow(ASKED, base, dois)

    def get_export(self, export: ExportedRecords) -> None:
        """The export's own works, and no work that would become a second record beside them."""
        named = set(export.ids)
        if not self._get(ASKED, self._of_ids(_EVERYTHING, named), len(export.described)):
            return
        # To merge with the export's record, a work keeps the id that the export has for it.
        for old, new in self._follow(ASKED, _EVERYTHING, named).items():
            if old.startswith("doi:") and new not in named:
                self._new_dois[new] = "https://doi.org/" + old.removeprefix("doi:")
            elif old.startswith("W") and new not in named:
                self._new_ids[new] = old
        self._get_described(export)
        for id, title in export.unmerged(self.works(ASKED)).items():
            self._unmerged.add(id)
            reason = "It differs too much from the export's record to be merged with it."
            self.missing.append(Missing(f"{id} {title or ''}", reason))

    def get_cited(self) -> None:
        cited = {short(id) for work in self._held(ASKED) for id in _references(work)}
        cited -= self.session.journal.ids(ASKED)
        self._get(CITED, self._of_ids(_EVERYTHING, cited))
        for old, new in self._follow(CITED, _EVERYTHING, cited).items():
            if self._new_ids.get(new) != old:
                self._new_ids[old] = self._new_ids.get(new, new)

    def get_citing(self, *, expanded: bool) -> None:
        works = self._held(ASKED)
        counts = {short(work["id"]): work.get("cited_by_count") or 0 for work in works}
        base = _EVERYTHING | ({"corpus": "all"} if expanded else {})
        listings = [
            WorkList(batch, sum(counts[id] for id in batch["filter"].partition(":")[2].split("|")))
            for batch in self.session.client.batches(base, "cites", counts)
        ]
        self._get(CITING, listings)

    def complete_authors(self) -> list[str]:
        """Fetch singly the works whose author list may be cut off. Returns those that still are."""
        journal = self.session.journal

        def at_the_cap() -> list[str]:
            works = self._held(CITING)
            return [short(w["id"]) for w in works if len(w["authorships"] or ()) == _AUTHORS_LISTED]

        def keep(id: str, work: Json | None) -> None:
            same = [work] if work and short(work["id"]) == id else []
            journal.record({f"authors of {id}": True}, same)

        capped = at_the_cap()
        unasked = [id for id in capped if not journal.note(f"authors of {id}")]
        self.session.singly("works", unasked, FIELDS, keep, "Completing author lists")
        return at_the_cap() if unasked else capped

    def works(self, last_stage: int = CITING) -> Iterator[Json]:
        """Each work once, with references to merged works leading to the work that is left."""
        for work in self._held(last_stage):
            if doi := self._new_dois.get(short(work["id"])):
                work["doi"] = doi
            id, *cited = (
                _LINK + self._new_ids.get(id, id)
                for id in map(short, [work["id"], *_references(work)])
            )
            yield work | {"id": id, "referenced_works": list(dict.fromkeys(cited))}

    def _held(self, last_stage: int) -> Iterator[Json]:
        works = self.session.journal.works(last_stage)
        return (work for work in works if short(work["id"]) not in self._unmerged)

    def _get(self, stage: int, listings: Sequence[WorkList], titles: int = 0) -> bool:
        """Say what the listings will cost, and download them unless this is a dry run."""
        credits = sum(listing.credits for listing in listings) + titles * credits_of({"search": ""})
        works = sum(listing.count for listing in listings) + titles
        self.estimates.append(Estimate(_TITLES[stage], works, round(credits * CREDIT, 4)))
        if self.on_estimate is not None:
            self.on_estimate(self.estimates[-1])
        if self.dry_run:
            return False
        if (cost := round(sum(estimate.dollars for estimate in self.estimates), 4)) > self.max_cost:
            raise LimitError(
                f"With up to {works:,} {_TITLES[stage]}, this would cost ${cost:,.4f}, which is "
                f"over the limit of ${self.max_cost:g}. Narrow the request, raise --max-cost, or "
                "use `bibclust snapshot`, which is free."
            )
        self.session.download(listings, stage, f"Fetching the {_TITLES[stage]}")
        return True

    def _of_people(
        self,
        base: Parameters,
        query: WorksQuery,
        roster: pl.DataFrame | None,
        institutions: list[str],
    ) -> list[WorkList]:
        authors, orcids = (
            lookups.author_ids(self.session, query.authors, institutions),
            query.orcids,
        )
        if roster is not None:
            announce("Finding the roster's people")
            listed = lookups.roster_people(self.session, roster, institutions)
            authors, orcids = authors + listed.authors, (*orcids, *listed.orcids)
            self.missing += listed.missing
        return [
            self.session.counted(batch)
            for kind, ids in (("id", authors), ("orcid", orcids))
            for batch in self.session.client.batches(
                base, f"authorships.author.{kind}", sorted(set(ids))
            )
        ]

    def _of_ids(self, base: Parameters, ids: Collection[str]) -> list[WorkList]:
        """A DOI that a filter would misread is left for `_follow`."""
        values: dict[str, list[str]] = {"doi": [], "openalex": [], "pmid": []}
        for id in filter(_FILTER_SYNTAX.isdisjoint, ids):
            scheme, value = id.split(":", 1) if ":" in id else ("openalex", id)
            values[scheme].append(value)
        return [each for item in values.items() for each in self.session.by_ids(base, *item)]

    def _follow(self, stage: int, base: Parameters, ids: set[str]) -> dict[str, str]:
        """Fetch, under their present ids, the works that a list did not give. Returns those ids."""
        journal, note = self.session.journal, f"absent {stage}"
        if (absent := journal.note(note)) is None:
            held = (id for work in journal.works(stage) for id in _ids_of(work)) if ids else ()
            journal.record({note: (absent := sorted(ids.difference(held)))})
        current = self.session.current_ids("works", absent)
        self.missing += [Missing(id, "Not in OpenAlex.") for id in absent if not current[id]]
        found = {old: new for old, new in current.items() if new}
        listings = self.session.by_ids(base, "openalex", set(found.values()))
        self.session.download(listings, stage, "Fetching works under their present ids")
        return found

    def _get_described(self, export: ExportedRecords) -> None:
        found = set()
        for done, (title, year, author) in enumerate(export.described):
            announce("Searching by title", done / len(export.described))
            if id := found_by_title(self.session, title, year, author):
                found.add(id)
            else:
                reason = "It has no id, and its title, year and first author fit no single work."
                self.missing.append(Missing(title or "(no title)", reason))
        listings = self.session.by_ids(_EVERYTHING, "openalex", found)
        self.session.download(listings, ASKED, "Fetching the works found by title")


def _narrowing(query: WorksQuery, institutions: Sequence[str]) -> Parameters:
    optional = {
        "search": query.search,
        "filter": ",".join(f"{field}:{value}" for field, value in query.filters),
        "corpus": "all" if query.expanded else None,
    }
    base = _EVERYTHING | {name: value for name, value in optional.items() if value}
    return (
        narrowed(base, "authorships.institutions.lineage", institutions) if institutions else base
    )


def _references(work: Json) -> list[str]:
    return work.get("referenced_works") or []


def _ids_of(work: Json) -> list[str]:
    doi = (work.get("doi") or "").lower().removeprefix("https://doi.org/")
    pmid = ((work.get("ids") or {}).get("pmid") or "").rstrip("/")
    return [short(work["id"]), f"doi:{doi}", f"pmid:{short(pmid)}"]
