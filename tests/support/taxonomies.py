"""A small taxonomy of country crafts, and collections to place on it."""

import polars as pl

from bibclust.analyses.taxonomy.concepts import Taxonomy
from bibclust.project import Project

CRAFTS = """id,parent_id,label,description
animals,,Animal keeping,
bees,animals,Bees,"Hives, honey and queens"
sheep,animals,Sheep,"Wool, lambs and shearing"
metal,,Metalwork,
forge,metal,Forging,"Anvils, hammers and horseshoes"
bells,metal,Bell casting,Bronze moulds and tuning
glass,,Glasswork,
blowing,glass,Blowing,Bottles and goblets
staining,glass,Staining,Church windows
"""
BEES = "Honey from the hives of wild bees"
SHEEP = "Shearing sheep for wool"
FORGE = "Forging horseshoes with hammers on anvils"
NONSENSE = "Quasars redshift parallax"


def taxonomy_of(**parents):
    """From each id's parents, as one string. Labels are the ids in upper case."""
    rows = [(node_id, node_id.upper(), above.split()) for node_id, above in parents.items()]
    table = pl.DataFrame(rows, ["node_id", "label", "parent_ids"], orient="row")
    return Taxonomy.of(table, "test")


def write(folder, text=CRAFTS, name="crafts.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def write_topics(path, topics, size=6, start=0):
    """A table of `size` papers on each topic, each citing all before it in the topic.

    A topic is a title, or a title and the `categories` cells that its papers take in turn.
    """
    rows = []
    for number, topic in enumerate(topics):
        title, *cells = [topic, None] if isinstance(topic, str) else topic
        for paper in range(start, start + size):
            references = "; ".join(f"t{number}p{earlier}" for earlier in range(paper))
            key, year = f"t{number}p{paper}", 2000 + paper % 2
            rows.append((key, title, year, cells[paper % len(cells)], references))
    header = ["id", "title", "year", "categories", "references"]
    pl.DataFrame(rows, header, orient="row").write_csv(path)
    return path


def topic_project(folder, *topics, **settings):
    papers = write_topics(folder / "papers.csv", topics)
    return Project.run(papers, folder / "project", **(settings or {"sizes": [6]}))


def cluster_of(project, topic):
    """The finest cluster of a topic's first paper."""
    paper = project.corpus.records.filter(key=f"t{topic}p0")
    return paper.join(project.memberships, on="doc_id").filter("is_primary", level=0)["cluster_id"][
        0
    ]


def places(project, mapping, topics):
    """For each of the first `topics`, the ids of the concepts at which its cluster lies."""
    return [
        mapping.positions.filter(cluster_id=cluster_of(project, topic))["node_id"].to_list()
        for topic in range(topics)
    ]
