"""Indicators of papers and authors, and the relations between authors."""

from collections.abc import Sequence
from typing import get_args

import polars as pl

from bibclust.analyses.authors import communities, impact
from bibclust.analyses.authors.author_profile import AuthorProfile, author_profile
from bibclust.analyses.authors.author_statistics import author_statistics
from bibclust.analyses.authors.portfolios import Portfolios, author_portfolios
from bibclust.cluster.settings import Settings
from bibclust.errors import InputError
from bibclust.project.base import PEOPLE, ProjectBase


class Statistics(ProjectBase):
    @property
    def impact_basis(self) -> impact.Basis:
        """Which citations `ncs`, `top10`, `mncs` and `top10_share` rest on: outside or local."""
        return impact.impact_basis(self.corpus)

    @property
    def paper_indicators(self) -> pl.DataFrame:
        """Row i describes record i.

        `local_citations` come from the collection's records and `global_citations` from the
        source. `ncs` is the citation count over the mean of the paper's cluster and year, and
        `top10` its share in that set's most cited tenth: both are relative to this collection.
        """
        return self.cached_table(
            PEOPLE + "paper_indicators",
            lambda: impact.paper_indicators(self.corpus, self.tree, self._author_portfolios),
        )

    @property
    def authors(self) -> pl.DataFrame:
        """Statistics for each author of a record. Row i describes author i.

        `h_index`, `g_index` and `m_index` rest on local citations, self-citations included.
        An unknown count is null.
        """
        return self.cached_table(
            PEOPLE + "author_statistics",
            lambda: author_statistics(
                self.corpus, self.tree, self._author_portfolios, self.paper_indicators
            ),
        )

    def author(self, author_id: int) -> AuthorProfile:
        """One author's papers, clusters and co-authors."""
        if not 0 <= author_id < self.authors.height:
            raise InputError(
                f"No record has an author {author_id}. The `authors` table lists those who do."
            )
        statistics = self.authors.row(author_id, named=True)
        return author_profile(
            statistics, self.corpus, self.paper_indicators, self.tree.memberships, self.clusters
        )

    @property
    def coauthorship(self) -> pl.DataFrame:
        """Each pair of co-authors once: `source_id`, `target_id`, shared `papers` and `weight`.

        On a paper with n authors a link weighs 1/(n − 1). With more than 25 authors, each is
        linked only to the 24 nearest on the byline, at 1/24.
        """
        from bibclust.analyses.authors.coauthors import coauthorship

        return self.memo("coauthorship", lambda: coauthorship(self.corpus))

    def author_communities(
        self, by: communities.Relation = "coauthorship", sizes: Sequence[int] | str | None = None
    ) -> communities.AuthorCommunities:
        """Authors clustered by "coauthorship", or by the pooled "citations" of their papers.

        `sizes` are the typical numbers of authors in a community, finest level first.
        """
        if by not in get_args(communities.Relation):
            raise InputError(f"Communities are by coauthorship or by citations, not by {by!r}.")
        wanted = Settings.of(sizes=sizes).sizes

        def find() -> dict[str, pl.DataFrame]:
            if by == "citations":
                graph = communities.citation_graph(self.corpus, self._author_portfolios)
            else:
                graph = communities.coauthor_graph(self.coauthorship, self.authors.height)
            return vars(communities.find_communities(graph, self.authors, wanted, self.seed))

        prefix = self.cached(f"{PEOPLE}communities/{by}/{wanted}", find)
        return communities.AuthorCommunities(
            self.store.table(prefix + "communities"), self.store.table(prefix + "members")
        )

    @property
    def _author_portfolios(self) -> Portfolios:
        return self.memo("author_portfolios", lambda: author_portfolios(self.corpus))
