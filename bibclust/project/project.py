"""The Python interface: a store, and a way to each analysis."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, cast, overload

import polars as pl

from bibclust import analyses
from bibclust.analyses import inputs
from bibclust.analyses.study import Study
from bibclust.cluster.settings import Settings
from bibclust.core.cache import digest
from bibclust.core.paths import Location, as_paths
from bibclust.core.snapshot import Ids, Snapshot
from bibclust.core.workers import connected
from bibclust.errors import InputError
from bibclust.project import jobs
from bibclust.project.store import Store, check_destination, is_project_file

if TYPE_CHECKING:  # the modules of `analyses` and `jobs` load when they are first used
    from networkx import Graph
    from plotly.graph_objects import Figure

    import bibclust.analyses.decisions.log
    import bibclust.analyses.groups.comparisons
    import bibclust.analyses.layout.places
    import bibclust.analyses.records.summary
    import bibclust.analyses.registry
    import bibclust.analyses.selection
    import bibclust.analyses.taxonomy.mappings
    import bibclust.analyses.trends.growth  # noqa: F401
    from bibclust.analyses.authors.author_profile import AuthorProfile
    from bibclust.analyses.authors.communities import AuthorCommunities, Relation
    from bibclust.analyses.authors.impact import Basis
    from bibclust.analyses.clusters.contents import ClusterReport
    from bibclust.analyses.groups.result import Comparison
    from bibclust.analyses.records.paper import Paper
    from bibclust.analyses.search import Mode
    from bibclust.analyses.search.feedback import Feedback
    from bibclust.analyses.search.query import Papers, Years
    from bibclust.analyses.taxonomy.result import TaxonomyMap
    from bibclust.analyses.trends.growth import Trends
    from bibclust.core.corpus import Corpus
    from bibclust.core.tree import ClusterTree
    from bibclust.project.jobs.growing import Addition

T = TypeVar("T")


class _Table:
    """A table without options, as a property."""

    def __init__(self, what: str) -> None:
        self._what = what

    def __get__(self, project: Project | None, owner: type) -> pl.DataFrame:
        return cast(pl.DataFrame, self if project is None else project.table(self._what))


class Project:
    """What `run` makes and `load` opens. A saved project writes each change at once."""

    def __init__(self, store: Store, where: str = "") -> None:
        self.store = store
        self._where = where
        self._study: Study | None = None
        self._first_mapping: list[str] = []

    @classmethod
    def run(
        cls,
        inputs: Location | Iterable[Location],
        output: Location | None = None,
        *,
        overwrite: bool = False,
        scheduler: str | None = None,
        **settings: Any,
    ) -> Self:
        """Read exports, cluster them and label the clusters.

        `inputs` are files or folders in any mix of formats. Without `output` the project stays in
        memory until `save`. `settings` are the options of `bibclust run`, with underscores.
        `scheduler` is the address of a Dask scheduler whose workers share the work.
        """
        chosen = Settings.of(**settings)
        if output is not None:
            check_destination(Path(output), overwrite=overwrite)
        with connected(scheduler):
            return cls.of(jobs.building.run(as_paths(inputs), chosen), output, overwrite=overwrite)

    @classmethod
    def from_corpus(cls, corpus: Corpus, output: Location | None = None, **settings: Any) -> Self:
        """`run`, for a corpus that is already in memory."""
        return cls.of(jobs.building.from_corpus(corpus, Settings.of(**settings)), output)

    @classmethod
    def of(cls, study: Study, output: Location | None = None, *, overwrite: bool = False) -> Self:
        project = cls(Store(study.snapshot, study.cache))
        if output is not None:
            project.save(output, overwrite=overwrite)
        return project

    @classmethod
    def load(cls, path: Location) -> Self:
        """Open a saved project. Its tables are read as they are needed."""
        return cls(Store.open(Path(path)))

    def save(self, output: Location, *, overwrite: bool = False) -> None:
        """Write the whole project to a folder, which is its home from then on."""
        self.store, self._study = self.store.saved(Path(output), overwrite=overwrite), None

    def refresh(self) -> None:
        """Catch up with what other programs have written to the folder."""
        self.store.refresh()

    def where(self, conditions: str) -> Self:
        """A view of the records that fit, such as `year:2010- type:article`.

        The others are not listed or counted, but still cite and still set the norms. An edit
        through a view changes the whole project.
        """
        view = type(self)(self.store, f"{self._where} {conditions or ''}".strip())
        _ = view.study  # a mistake is reported here
        return view

    @property
    def study(self) -> Study:
        """The project as it is now, for an analysis to work on."""
        study = self._study
        if study is None or study.snapshot is not self.store.snapshot:
            study = self._whole(self.store.snapshot)
            study = self._study = (
                analyses.selection.where(study, self._where) if self._where else study
            )
        return study

    @property
    def path(self) -> Path | None:
        """The project's folder; None until it is saved."""
        return self.store.folder

    @property
    def edition(self) -> str:
        """Changes whenever an id may have come to mean something else."""
        return digest((self.path, self.store.snapshot.numberings))

    @property
    def settings(self) -> Settings:
        return self.study.settings

    @property
    def corpus(self) -> Corpus:
        return self.study.corpus

    @property
    def tree(self) -> ClusterTree:
        return self.study.tree

    # Records and the tree

    def add(
        self, inputs: Location | Iterable[Location], *, overlap: bool = False, rebuild: bool = False
    ) -> Addition:
        """File the records of more exports into the existing tree.

        Duplicates merge, and cluster ids and decisions stay. With `overlap` a record also joins
        each cluster that scores 0.8 of the best. With `rebuild`, the subtree at which it first
        meets two such clusters is derived again.
        """
        return self._edit("project", jobs.growing.add, as_paths(inputs), overlap, rebuild)

    def recluster(self, *, scheduler: str | None = None, **settings: Any) -> None:
        """Cluster again with these settings changed. Names and pins follow their records."""
        with connected(scheduler):
            self._edit("project", jobs.building.recluster, settings)

    def info(self) -> dict[str, Any]:
        """The import report and a summary of the analysis, as plain values fit for JSON."""
        return analyses.records.summary.info(self.study)

    def paper(self, doc_id: int) -> Paper:
        """Everything about one record or cited work."""
        return analyses.records.paper.paper(self.study, doc_id)

    @property
    def clusters(self) -> pl.DataFrame:
        """The tree's clusters with their `label`: the user's, where one was given."""
        return analyses.clusters.hierarchy.clusters(self.study)

    def cluster(self, cluster_id: int) -> dict[str, Any]:
        """One row of `clusters`."""
        return analyses.clusters.hierarchy.cluster(self.study, cluster_id)

    def children(self, cluster_id: int | None = None) -> pl.DataFrame:
        """The clusters under one, or the top level's, largest first."""
        return analyses.clusters.hierarchy.children(self.study, cluster_id)

    def show(self, cluster_id: int) -> ClusterReport:
        """Everything about one cluster."""
        return analyses.clusters.contents.report(self.study, cluster_id)

    def neighbours(self, cluster_id: int) -> pl.DataFrame:
        """The clusters most tied to one, with their `share` of its ties, `cites` and `cited_by`."""
        return analyses.layout.places.neighbours(self.study, cluster_id)

    @property
    def layout(self) -> pl.DataFrame:
        """Each record's `doc_id` with its `x` and `y` on the map, from -1 to 1."""
        return analyses.layout.places.points(self.study)

    def trends(self, level: int = 0) -> Trends:
        """How the clusters of a level have grown, against the collection as a whole."""
        return analyses.trends.growth.trends(self.study, level)

    def rename_cluster(self, cluster_id: int, label: str | None) -> None:
        """Give a cluster a label of your own. An empty one restores the automatic label."""
        self._edit("clusters", analyses.clusters.hierarchy.rename, cluster_id, label)

    # Authors

    @property
    def impact_basis(self) -> Basis:
        """Which citations `ncs`, `top10`, `mncs` and `top10_share` rest on: outside or local."""
        return analyses.authors.impact.impact_basis(self.corpus)

    def author(self, author_id: int) -> AuthorProfile:
        """One author's papers, clusters and co-authors."""
        return analyses.authors.author_profile.author_profile(self.study, author_id)

    def author_clusters(self, level: int = 0, *, cited_works: bool = False) -> pl.DataFrame:
        """The authors of two or more records of a cluster; with `cited_works`, of two items."""
        return analyses.clusters.contents.author_clusters(self.study, level, cited_works)

    def author_communities(
        self, by: Relation = "coauthorship", sizes: Sequence[int] | str | None = None
    ) -> AuthorCommunities:
        """Authors clustered by "coauthorship", or by the pooled "citations" of their papers.

        `sizes` are the typical numbers of authors in a community, finest level first.
        """
        return analyses.authors.communities.author_communities(self.study, by, sizes)

    def correct_authors(self, path: Location) -> pl.DataFrame:
        """Keep and apply a file of corrections. Returns its rows of `author_corrections`."""
        return self._edit("project", analyses.authors.corrections.from_file, Path(path))

    def merge_authors(self, author_ids: Sequence[int]) -> int:
        """Make several authors one. Returns that person's `author_id`; others may change too."""
        return self._edit("authors", analyses.authors.corrections.merge, author_ids)

    def split_author(self, author_id: int, doc_ids: Sequence[int]) -> int:
        """Give some of an author's records to a new person, and return that one's `author_id`."""
        return self._edit("authors", analyses.authors.corrections.split, author_id, doc_ids)

    def withdraw_author_correction(self, number: int) -> None:
        """Undo one row of `author_corrections`, and identify people again without it."""
        self._edit("authors", analyses.authors.corrections.withdraw, number)

    # Taxonomies

    @property
    def taxonomies(self) -> dict[str, str]:
        """The names that `map` takes in place of a file, with their titles."""
        return analyses.taxonomy.sources.at_hand(self.study.whole.corpus)

    @property
    def mappings(self) -> list[str]:
        """The names of the mappings that have been made, the latest last."""
        return list(analyses.taxonomy.recipes.recipes(self.study)) or self._first_mapping

    def map(
        self,
        taxonomy: Location | None = None,
        *,
        semantic: bool = False,
        name: str | None = None,
        model: Location | None = None,
    ) -> TaxonomyMap:
        """Place the clusters on a taxonomy, and keep the mapping as the latest.

        `taxonomy` is one of `taxonomies`, a file, or the name of an earlier mapping. Without it the
        most informative one at hand is taken, and the result's `reason` says why. `semantic` adds
        sentence embeddings, from the folder or Hugging Face name `model` if one is given.
        The mapping takes over the pins of any other of its `name`, by default the taxonomy's, and
        its `notice` says what became of that one.
        """
        self._edit("project", analyses.taxonomy.mappings.add, taxonomy, semantic, name, model)
        return self.mapping()

    def mapping(self, name: str | None = None) -> TaxonomyMap:
        """The mapping called `name`, or the latest; if there is none, the one `map()` would make.

        Mappings follow `add` and `recluster` by themselves.
        """
        mapping = analyses.taxonomy.mappings.mapping(self.study, name)
        self._first_mapping = (
            [] if analyses.taxonomy.recipes.recipes(self.study) else [mapping.name]
        )
        return mapping

    def pin(self, cluster_id: int, node_id: str | None, name: str | None = None) -> None:
        """Place a cluster on a concept, given by id or label. None withdraws the pin."""
        self._edit("clusters", analyses.taxonomy.mappings.pin, cluster_id, node_id, name)

    def remove_mapping(self, name: str) -> None:
        """Forget a mapping and its pins."""
        self._edit("project", analyses.taxonomy.mappings.remove, name)
        self._first_mapping = []

    # Groups

    def groups(
        self,
        roster: Location | None = None,
        *,
        by: Literal["institutions", "countries"] | None = None,
        name: str | None = None,
        top: int = 12,
        population: Location | None = None,
        control_size: int | None = None,
        cited_works: bool = False,
        seed: int | None = None,
    ) -> Comparison:
        """Compare the groups of a roster, or the `top` institutions or countries, and keep that.

        A roster is a CSV or xlsx file with `group` and `name`, and optionally `orcid`, `author_id`,
        `affiliation` and `outside_citations`. The control is a random sample of `control_size`
        from `population`, a file of names like a roster, or else from the collection's authors.
        With `cited_works`, works without a record count as papers of their first authors.
        The comparison's `notice` says what became of any other of its `name`, which is by default
        the roster's or `by`.
        """
        options = {"top": top, "control_size": control_size, "cited_works": cited_works}
        ids: Ids = "authors" if roster or population else "project"
        self._edit(
            ids, analyses.groups.comparisons.add, roster, population, by, name, seed=seed, **options
        )
        return self.comparison()

    @property
    def comparisons(self) -> list[str]:
        """The names of the stored comparisons, the latest last."""
        return list(analyses.groups.requests.requests(self.study))

    def comparison(self, name: str | None = None) -> Comparison:
        """A stored comparison; by default the latest or, if there is none, that of institutions."""
        return analyses.groups.comparisons.comparison(self.study, name)

    def remove_comparison(self, name: str) -> None:
        self._edit("project", analyses.groups.comparisons.remove, name)

    def settle(
        self,
        name: str,
        author_ids: int | Iterable[int] | None,
        *,
        group: str | None = None,
        which: str | None = None,
        comparison: str | None = None,
    ) -> None:
        """Say which authors a roster's `name` means: one, several, or none (`[]`) if it is absent.

        None withdraws the choice. It holds in `group`, or in each group that lists the name, and
        outlasts `add`, corrections and new versions of the roster. Of namesakes in one group,
        `which` picks one by their affiliation, ORCID or other details.
        """
        settle = analyses.groups.comparisons.settle
        self._edit("authors", settle, name, author_ids, comparison, group=group, which=which)

    def record_groups(self, name: str | None = None) -> pl.DataFrame:
        """`doc_id` and `group`: a row for each group of each record, the control apart."""
        return analyses.groups.comparisons.record_groups(self.study, name)

    def group_areas(self, name: str | None = None, mapping: str | None = None) -> pl.DataFrame:
        return self.table("group-areas", name=name, mapping=mapping)

    def group_concepts(self, name: str | None = None, mapping: str | None = None) -> pl.DataFrame:
        return self.table("group-concepts", name=name, mapping=mapping)

    def write_workbook(self, path: Location, name: str | None = None) -> None:
        self.export("workbook", path, name=name)

    # Decisions

    @property
    def decisions(self) -> pl.DataFrame:
        """Every name, pin, correction and settled name, with its `number` and `status`."""
        return analyses.decisions.log.table(self.study)

    def undo(self, number: int) -> None:
        """Take back one of the `decisions`. It stays on the list."""
        self._edit("project", analyses.decisions.log.undo, number)

    def put_back(self, number: int, cluster_id: int | None = None) -> None:
        """Put an undone decision in force again, or a name or pin on the given cluster."""
        ids: Ids = "project" if cluster_id is None else "clusters"
        self._edit(ids, analyses.decisions.log.put_back, number, cluster_id)

    # Search

    def search(
        self,
        query: str = "",
        *,
        top: int = 20,
        mode: Mode = "ranked",
        like: Papers = None,
        references: str | None = None,
        years: Years = None,
        author: int | str | None = None,
        cluster: int | None = None,
        nmax: int | None = None,
        breadth: int | None = None,
    ) -> pl.DataFrame:
        """The `top` records for a query, best first.

        `query` is words (`sorting^2 merge* -tape author:Knuth year:1970-`), a DOI, or a pasted
        abstract or reference list. `like` names papers, by `doc_id`, key, DOI or title, whose
        citation vectors join the query; they are left out of the result. `references` is a
        reference list. `years` (2015, "2010-2015" or a pair), `author` (a name, ORCID or
        `author_id`) and `cluster` filter the records; alone, they list them, newest first.

        Modes: "ranked" is BM25 raised by citation neighbours and clusters, and "exact" the same
        among the records that have every word. "serial" ranks all records by cosine. "narrow"
        follows the best centroid at each level, "basic" stops at a class of at most `nmax` (by
        default `top`) records, and "broad" follows the best `breadth`. "recall" ranks all the
        records of `cluster`.

        Columns: `doc_id`, `key`, `title`, `first_author`, `year`, `venue`, `doi`, `score`, and
        `cluster_id` and `cluster_label` of the finest level (null if unplaced). Raises
        `InputError`, with advice, for an empty query or one without a known word.
        """
        asked = analyses.search.query.parse(
            query, like=like, references=references, years=years, author=author
        )
        return analyses.search.searching.search(
            self.study, asked, cluster, mode=mode, top=top, nmax=nmax, breadth=breadth
        )

    def feedback(self, query: str = "", node: int | None = None, **asked: Any) -> Feedback:
        """A feedback search at `node`, a `cluster_id`, or else at the root of the tree.

        It takes `like`, `references`, `years` and `author` as `search` does.
        """
        return analyses.search.feedback.Feedback(query, node, asked, lambda: self.study)

    # Outputs. Options are those of `bibclust export`, with `cluster_id` and `author_id`.

    documents = _Table("documents")
    citations = _Table("citations")
    memberships = _Table("memberships")
    unplaced = _Table("unplaced")
    paper_indicators = _Table("paper-indicators")
    authorships = _Table("authorships")
    authors = _Table("authors")
    coauthorship = _Table("coauthorship")
    author_corrections = _Table("author-corrections")

    def table(self, what: str, /, **options: Any) -> pl.DataFrame:
        """A table by the name under which it is exported, such as `table("clusters", level=0)`."""
        return analyses.registry.table(self.study, what, options)

    def network(self, kind: str, /, **options: Any) -> Graph:
        """The "document", "cluster" or "author" network as a networkx graph, with ids as nodes."""
        return analyses.registry.network(self.study, kind, options)

    def figure(self, kind: str, /, **options: Any) -> Figure:
        """A plotly figure by its name, such as `figure("map", colour="year")`."""
        return analyses.registry.figure(self.study, kind, options)

    def export(self, what: str, path: Location, /, **options: Any) -> None:
        """Write a file, whole or not at all, in the format that the end of its name gives."""
        self.check_output(path)
        analyses.registry.export(self.study, what, Path(path), options)

    def export_bytes(self, what: str, file_name: str, /, **options: Any) -> bytes:
        """What `export` would write to a file of that name."""
        return analyses.registry.export_bytes(self.study, what, file_name, options)

    def check_output(self, path: Location) -> None:
        """Refuse to write over one of the project's inputs, or over a file of any project."""
        if is_project_file(Path(path)):
            raise InputError(f"{path} is part of a project. Choose another name.")
        inputs.check_output(self.study, Path(path))

    @overload
    def _edit(self, ids: Ids, edit: Callable[..., Study], /, *args: Any, **more: Any) -> None: ...

    @overload
    def _edit(self, ids: Ids, edit: Callable[..., tuple[Study, T]], /, *args: Any) -> T: ...

    def _edit(self, ids: Ids, edit: Callable[..., Any], /, *args: Any, **more: Any) -> Any:
        """Apply an edit to the latest state, unless the `ids` that it takes may have changed."""

        def applied(latest: Snapshot) -> tuple[Snapshot, Any]:
            result = edit(self._whole(latest), *args, **more)
            study, outcome = result if isinstance(result, tuple) else (result, None)
            return study.snapshot, outcome

        return self.store.update(applied, ids)

    def _whole(self, snapshot: Snapshot) -> Study:
        title = self.path.resolve().name if self.path else "Collection"
        return Study(snapshot, self.store.cache, title)
