"""`bibclust run` from files to a saved project, against what a programmer would put together.

Usage: python -m benchmarks.end_to_end [wos] [edges]
"""

import gzip
import sys

from benchmarks.harness import bibclust, measured, print_table, real_data, work_folder


def metaknowledge_and_igraph(folder):
    """Parse, make the coupling network, and cluster it once."""
    import igraph
    import metaknowledge

    records = metaknowledge.RecordCollection(folder)
    coupling = records.networkBibCoupling()
    found = igraph.Graph.from_networkx(coupling).community_leiden("modularity", "weight")
    print(len(records), len(found))


def polars_and_igraph(path):
    """Three levels on direct citations, the CWTS way, at resolutions that are known beforehand."""
    import igraph
    import numpy as np
    import polars as pl

    links = pl.read_csv(path, infer_schema=False)
    keys = pl.concat([links["citing"], links["cited"]]).unique()
    numbers = keys.to_frame("key").with_row_index()
    for end in "citing", "cited":
        links = links.join(numbers.rename({"key": end, "index": f"{end}_id"}), on=end).drop(end)
    edges = links.to_numpy()
    del links
    share = 1 / np.bincount(edges.ravel())
    graph = igraph.Graph(len(keys), edges, edge_attrs={"weight": share[edges].sum(axis=1)})
    sizes, clusters, levels = np.ones(len(keys)), np.arange(len(keys)), {}
    for level, resolution in enumerate([4e-3, 1.5e-4, 3e-6]):
        found = graph.community_leiden("CPM", "weight", resolution, node_weights=sizes.tolist())
        membership = np.array(found.membership)
        sizes, clusters = np.bincount(membership, sizes), membership[clusters]
        levels[f"level_{level}"] = clusters
        graph.contract_vertices(found.membership)
        graph.simplify(combine_edges="sum")
        print(round(np.square(sizes).sum() / sizes.sum()), end=" ")
    numbers.with_columns(**levels).write_parquet(work_folder() / "peer.parquet")


def compared(job, peer, source, *arguments):
    """The better of two runs on each side, since a first run also waits for the disk."""

    def better(run):
        return min((run() for _ in range(2)), key=lambda usage: usage.seconds)

    theirs = better(lambda: measured(sys.executable, "-m", __spec__.name, peer.__name__, source))
    folder = work_folder() / "end-to-end"
    ours = better(lambda: bibclust("run", *arguments, "-o", folder, "--overwrite"))
    print(f"{job}: the peer printed {theirs.output}\n{ours.output}", file=sys.stderr)
    return (
        job,
        ours.seconds,
        ours.gigabytes,
        theirs.seconds,
        theirs.gigabytes,
        theirs.seconds / ours.seconds,
    )


def wos():
    # metaknowledge reads only unpacked files; bibclust gets the same ones.
    folder = work_folder() / "archaeology-text"
    folder.mkdir(exist_ok=True)
    for packed in (real_data() / "exports/collections/wos-archaeology").iterdir():
        (folder / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    return compared("18,000 WoS records", metaknowledge_and_igraph, folder, folder)


def edges():
    from bibclust.datasets.synthetic import generate

    path = work_folder() / "million-links.csv"
    if not path.exists():
        links = generate(1_000_000).citations
        links.rename({"citing_id": "citing", "cited_id": "cited"}).write_csv(path)
    return compared(
        "1M documents, 10M links", polars_and_igraph, path, path, "--sizes", "70,600,6000"
    )


if __name__ == "__main__":
    peers = {peer.__name__: peer for peer in (metaknowledge_and_igraph, polars_and_igraph)}
    if len(sys.argv) == 3 and sys.argv[1] in peers:
        peers[sys.argv[1]](sys.argv[2])
    else:
        from bibclust.datasets.demo import demo_files

        bibclust(
            "run", *demo_files(), "-o", work_folder() / "end-to-end", "--overwrite"
        )  # compiles
        rows = [job() for job in (wos, edges) if job.__name__ in sys.argv or len(sys.argv) == 1]
        print_table(
            "Files to a saved project", ["Job", "s", "GB", "Peer s", "Peer GB", "Ratio"], rows
        )
