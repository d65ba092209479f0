"""The networks for other programs, and the small ones that are drawn."""

from bibclust.analyses.analysis import FIGURE, NETWORK, Analysis, Output
from bibclust.analyses.networks import building, figures

ANALYSIS = Analysis(
    "Networks",
    [
        Output(
            NETWORK,
            "document-network",
            building.document_network,
            "Papers",
            "Records, and with `--cited-works` what they cite. They are linked `--by` citations "
            "(directed), coupling (the `weight` is shared references) or cocitation (records that "
            "cite both). `--cluster` keeps its records, and `--top` the most cited.",
            "label title source_key doi url first_author year venue is_record local_citations "
            "global_citations cluster_id x y cluster",
        ),
        Output(
            NETWORK,
            "cluster-network",
            building.cluster_network,
            "Clusters",
            "The clusters of a level, linked by the citations between their primary members. "
            "`--cluster` keeps those under it, and `--top` the largest.",
            "parent_id level papers label mean_year growth x y cluster_id cluster",
        ),
        Output(
            NETWORK,
            "author-network",
            building.author_network,
            "Authors",
            "Authors, linked as in the table `coauthorship`. `--cluster` keeps the authors of its "
            "records, and `--top` those with most papers there.",
            "label orcid papers local_citations global_citations h_index first_year last_year mncs "
            "cluster_id cluster",
        ),
        Output(
            FIGURE,
            "cluster-network-figure",
            figures.citation_network,
            "A cluster's main papers",
            "Its most cited papers, a row to a year, with the citations that join them.",
        ),
        Output(
            FIGURE,
            "coauthors-figure",
            figures.coauthor_network,
            "An author's co-authors",
            "The strongest co-authors, each in the colour of their main cluster.",
        ),
    ],
)
