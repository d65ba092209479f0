"""Random runs of every kind of change, checked against a simple model of what was decided.

The model knows papers and people by what the test made them. For a long run, set
BIBCLUST_MACHINE_RUNS.
"""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import bibclust
from bibclust.ingest.authors import find_person

TOPICS = {"a": "Lichen growth on stone", "b": "Honeybee foraging", "c": "Glass bead furnaces"}
PEOPLE = ["Quill, Ada", "Marsh, Boris", "Okafor, Chidi", "Varga, Dora", "Tarn, Egil", "Wick, Flo"]
CONCEPTS = ["Mosses", "Ferns", "Bees", "Kilns"]
ROSTER = ["The Dean", "The Chair"]
PAPERS = [f"{topic}{number}" for number in range(12) for topic in TOPICS]
picks = st.integers(0, 10**6)


def writer(paper):
    return PEOPLE[list(TOPICS).index(paper[0]) * 2 + int(paper[1:]) % 2]


def pick(items, number):
    return list(items)[number % len(items)]


@dataclass
class Decided:
    kind: str
    value: str
    papers: set = field(default_factory=set)
    """Those of the cluster, or of the person, when it was decided; and those added there since."""
    cluster: frozenset | None = None
    """The papers of the cluster on which it was last seen."""
    is_undone: bool = False


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.count, self.decided, self.person_ids = 15, {}, {}
        self.project = bibclust.run(self.export(PAPERS[:15]), self.folder / "p", sizes=[3, 6])
        self.edit_taxonomy(CONCEPTS)
        self.new_roster(ROSTER)

    def teardown(self):
        self.scratch.cleanup()

    def export(self, papers, guest=()):
        rows = [
            {
                "doi": f"10.5555/{paper}",
                "title": f"{TOPICS[paper[0]]}, survey {paper[1:]}",
                "authors": "; ".join([*guest, writer(paper)]),
                "references": "; ".join(f"10.5555/{paper[0]}{n}" for n in range(int(paper[1:]))),
            }
            for paper in papers
        ]
        path = self.folder / f"export {len(list(self.folder.iterdir()))}.csv"
        pl.DataFrame(rows).write_csv(path)
        return path

    def papers(self, rows):
        return [
            key.removeprefix("10.5555/") for key in self.project.documents["key"][rows["doc_id"]]
        ]

    def clusters(self):
        parts = self.project.memberships.partition_by("cluster_id")
        return {part["cluster_id"][0]: frozenset(self.papers(part)) for part in parts}

    def people(self):
        rows = self.project.authorships.filter(pl.col("name") != "Guest, Zed")
        return {
            p["author_id"][0]: frozenset(self.papers(p)) for p in rows.partition_by("author_id")
        }

    def standing(self, kind):
        return {n: d for n, d in self.decided.items() if d.kind == kind and not d.is_undone}

    def note(self, decided, replaces=lambda other: False):
        self.put_in_force(len(self.decided) + 1, decided, replaces)

    def put_in_force(self, number, decided, replaces):
        for other in self.standing(decided.kind).values():
            other.is_undone = replaces(other)
        self.decided[number], decided.is_undone = decided, False

    def place_of(self, number):
        subject = self.project.decisions.filter(number=number)["subject"].item().split()
        return int(subject[1]) if subject[0] == "Cluster" else None

    def on_clusters(self):
        return {n: d for n, d in self.decided.items() if d.kind in ("name", "pin")}

    @precondition(lambda self: self.count < len(PAPERS))
    @rule(size=st.integers(1, 8))
    def add(self, size):
        new, self.count = PAPERS[self.count : self.count + size], self.count + size
        self.project.add(self.export(new))
        clusters = self.clusters()
        for number, decided in self.on_clusters().items():
            now = clusters.get(self.place_of(number))
            if decided.cluster is not None:
                assert decided.cluster <= now
                decided.papers |= now - decided.cluster
            decided.cluster = now

    @rule(choice=picks)
    def add_a_fuller_byline(self, choice):
        self.project.add(self.export([pick(PAPERS[: self.count], choice)], guest=["Guest, Zed"]))
        clusters = self.clusters()
        for number, decided in self.on_clusters().items():
            now = clusters.get(self.place_of(number))
            assert decided.cluster in (None, now)
            decided.cluster = now

    @rule(sizes=st.sampled_from([[2], [3, 6], [5, 12], [12]]), seed=st.integers(0, 3))
    def recluster(self, sizes, seed):
        self.project.recluster(sizes=sizes, seed=seed)
        clusters = self.clusters()
        for number, decided in self.on_clusters().items():
            decided.cluster = clusters.get(self.place_of(number))
        for decided in self.on_clusters().values():
            taken = {d.cluster for d in self.standing(decided.kind).values() if d is not decided}
            free = [c for c in clusters.values() if decided.is_undone or c not in taken]
            likeness = {
                c: len(c & decided.papers) / len(c | decided.papers) for c in clusters.values()
            }
            best = max((likeness[c] for c in free), default=0)
            if decided.cluster is None:
                assert best < 1 / 3
            else:
                assert likeness[decided.cluster] >= max(best, 1 / 3)

    @rule(choice=picks)
    def rename(self, choice):
        cluster_id, papers = pick(self.clusters().items(), choice)
        name = f"Name {len(self.decided)}"
        self.project.rename_cluster(cluster_id, name)
        self.note(Decided("name", name, set(papers), papers), lambda other: other.cluster == papers)

    @rule(choice=picks, concept=picks)
    def pin(self, choice, concept):
        (cluster_id, papers), concept = (
            pick(self.clusters().items(), choice),
            pick(self.concepts, concept),
        )
        replaced = [d for n, d in self.standing("pin").items() if self.place_of(n) == cluster_id]
        self.project.pin(cluster_id, concept)
        self.note(
            Decided("pin", concept, set(papers), papers), lambda d: any(d is r for r in replaced)
        )

    @rule(concepts=st.lists(st.sampled_from(CONCEPTS), min_size=2, unique=True))
    def edit_taxonomy(self, concepts):
        self.concepts, path = concepts, self.folder / "fields.txt"
        path.write_text("1. All\n" + "".join(f"  1.{n} {c}\n" for n, c in enumerate(concepts, 1)))
        self.project.map(path)

    @rule(names=st.permutations(ROSTER))
    def new_roster(self, names):
        path = self.folder / "staff.csv"
        path.write_text("group,name\n" + "".join(f"Staff,{name}\n" for name in names))
        self.project.groups(path, control_size=0)

    def whole_people(self):
        """Those whom no standing correction has touched, by their names."""
        touched = {writer(p) for d in self.standing("merge").values() for p in d.papers}
        split = {p for d in self.standing("split").values() for p in d.papers}
        people = ((a, papers) for a, papers in self.people().items() if not papers & split)
        return {a: papers for a, papers in people if not {*map(writer, papers)} & touched}

    @precondition(lambda self: len(self.whole_people()) > 1)
    @rule(one=picks, other=picks)
    def merge(self, one, other):
        people = self.whole_people()
        first = pick(people, one)
        second = pick([author for author in people if author != first], other)
        self.project.merge_authors([first, second])
        self.note(Decided("merge", "", set(people[first] | people[second])))

    @precondition(lambda self: any(len(papers) > 3 for papers in self.whole_people().values()))
    @rule(one=picks, paper=picks)
    def split(self, one, paper):
        author, papers = pick([p for p in self.whole_people().items() if len(p[1]) > 3], one)
        paper = pick(sorted(papers), paper)
        doc_id = self.project.documents.filter(key=f"10.5555/{paper}")["doc_id"].item()
        self.project.split_author(author, [doc_id])
        self.note(Decided("split", "", {paper}))

    @precondition(lambda self: self.whole_people())
    @rule(name=st.sampled_from(ROSTER), one=picks)
    def settle(self, name, one):
        author, papers = pick(self.whole_people().items(), one)
        self.project.settle(name, author)
        self.note(Decided("settled", name, set(papers)), lambda other: other.value == name)

    @precondition(lambda self: self.decided)
    @rule(choice=picks)
    def undo(self, choice):
        number = pick(self.decided, choice)
        self.project.undo(number)
        self.decided[number].is_undone = True

    def can_be_put_back(self):
        kinds = (
            n
            for n, d in self.decided.items()
            if d.kind == "settled" or (d.kind == "name" and d.cluster)
        )
        return [number for number in kinds if self.decided[number].is_undone]

    @precondition(lambda self: self.can_be_put_back())
    @rule(choice=picks)
    def put_back(self, choice):
        number = pick(self.can_be_put_back(), choice)
        own = self.decided[number]
        self.project.put_back(number)
        is_name = own.kind == "name"
        self.put_in_force(
            number, own, lambda d: d.cluster == own.cluster if is_name else d.value == own.value
        )

    @rule()
    def reopen(self):
        self.project = bibclust.load(self.folder / "p")

    @invariant()
    def nothing_vanishes(self):
        def status(decided):
            is_lost = decided.kind in ("name", "pin") and decided.cluster is None
            is_lost |= decided.kind == "pin" and decided.value not in self.concepts
            return "undone" if decided.is_undone else "lapsed" if is_lost else "applied"

        expected = [(number, status(decided)) for number, decided in self.decided.items()]
        assert self.project.decisions["number", "status"].rows() == expected

    @invariant()
    def names_are_on_their_papers(self):
        names = {d.cluster: d.value for d in self.standing("name").values()}
        labels = dict(self.project.clusters["cluster_id", "label"].rows())
        for cluster_id, papers in self.clusters().items():
            label = labels[cluster_id]
            assert (label if label.startswith("Name") else None) == names.get(papers)

    @invariant()
    def pins_are_on_their_papers_and_concepts(self):
        pinned, clusters = self.project.mapping().placements.filter("is_pinned"), self.clusters()
        found = [
            (sorted(clusters[c]), label) for c, label in pinned["cluster_id", "placed_label"].rows()
        ]
        pins = (d for d in self.standing("pin").values() if d.cluster and d.value in self.concepts)
        assert sorted(found) == sorted((sorted(d.cluster), d.value) for d in pins)

    def expected_people(self):
        split = {paper for d in self.standing("split").values() for paper in d.papers}
        person = {name: {name} for name in PEOPLE}
        for decided in self.standing("merge").values():
            names = {writer(paper) for paper in decided.papers}
            person |= dict.fromkeys(names, names)
        papers = set(PAPERS[: self.count]) - split
        main = {name: frozenset(p for p in papers if writer(p) in person[name]) for name in PEOPLE}
        return main, {frozenset([paper]) for paper in split}

    @invariant()
    def people_are_as_corrected(self):
        main, split = self.expected_people()
        assert set(self.people().values()) == {*main.values(), *split}

    @invariant()
    def settled_names_and_person_ids_mean_the_same_people(self):
        (main, _), people = self.expected_people(), self.people()
        matches = dict(self.project.comparison().matches["name", "author_ids"].rows())
        for decided in self.standing("settled").values():
            assert [people[a] for a in matches[decided.value]] == [
                main[writer(min(decided.papers))]
            ]
        author_of = {papers: author for author, papers in people.items()}
        for name, papers in main.items():
            known = self.person_ids.setdefault(
                name, self.project.authors["person_id"][author_of[papers]]
            )
            assert find_person(self.project.corpus, known) == author_of[papers]


Machine.TestCase.settings = settings(
    max_examples=int(os.environ.get("BIBCLUST_MACHINE_RUNS", "25")),
    stateful_step_count=25,
    suppress_health_check=list(HealthCheck),
)
TestMachine = Machine.TestCase
