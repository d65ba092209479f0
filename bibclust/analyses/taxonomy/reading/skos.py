"""SKOS, as RDF/XML or Turtle."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

import polars as pl

from bibclust.analyses.taxonomy.concepts import SCHEMA
from bibclust.errors import InputError
from bibclust.files import File, xml_root

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_SKOS = "http://www.w3.org/2004/02/skos/core#"


class Statement(NamedTuple):
    subject: str
    predicate: str  # without its namespace
    value: str
    language: str = ""


def read_rdf_xml(file: File) -> pl.DataFrame:
    """Walked here, since rdflib's parser takes many times as long and merges repeated ids."""
    root = xml_root(file)
    nodes = list(root) if root.tag == f"{_RDF}RDF" else []
    declared = Counter(
        _subject(node) for node in nodes if _local(node.tag) == "Concept" and len(node)
    )
    for subject, count in declared.items():
        if count > 1:
            raise InputError(f"{file.name}: the id {subject!r} is repeated. Give each its own id.")
    language = root.get(f"{_XML}lang", "")
    return _concepts((fact for node in nodes for fact in _described(node, language)), file.name)


def read_turtle(file: File) -> pl.DataFrame:
    from rdflib import Graph  # slow to import, and only Turtle needs it

    logging.getLogger("rdflib").setLevel(logging.ERROR)  # it warns of ids that serve well here
    try:
        graph = Graph(store="SimpleMemory").parse(
            data=file.text, format="turtle", publicID="file:/"
        )
    except Exception as error:  # rdflib lets index, assertion and recursion errors through
        line = f", line {error.lines + 1}" if hasattr(error, "lines") else ""
        raise InputError(f"{file.name}{line}: the Turtle is malformed. Export it again.") from None
    facts = (
        Statement(_text(subject), _local(str(predicate)), _text(value), _language(value))
        for subject, predicate, value in graph
    )
    return _concepts(sorted(facts), file.name)


def _text(term: object) -> str:
    """An escape in Turtle can spell half a character, or both halves one by one."""
    return str(term).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _language(term: object) -> str:
    return getattr(term, "language", None) or ""


def _subject(node: Element) -> str:
    names = (node.get(_RDF + name) for name in ("about", "resource", "ID", "nodeID"))
    return next((name for name in names if name), f"_:{id(node)}").removeprefix("#")


def _described(node: Element, language: str) -> Iterator[Statement]:
    subject, language = _subject(node), node.get(f"{_XML}lang", language)
    yield Statement(subject, "type", node.tag.replace("{", "").replace("}", ""))
    for name, text in node.items():
        yield Statement(subject, _local(name), text, language)
    for part in node:
        predicate = _local(part.tag)
        for inner in part:
            yield Statement(subject, predicate, _subject(inner))
            yield from _described(inner, language)
        if f"{_RDF}resource" in part.attrib or f"{_RDF}nodeID" in part.attrib:
            yield Statement(subject, predicate, _subject(part))
        elif not len(part) and part.text:
            yield Statement(subject, predicate, part.text, part.get(f"{_XML}lang", language))


def _local(name: str) -> str:
    return name[max(map(name.rfind, "}#/")) + 1 :]


def _concepts(statements: Iterable[Statement], name: str) -> pl.DataFrame:
    facts: dict[str, dict[str, list[Statement]]] = defaultdict(lambda: defaultdict(list))
    for fact in statements:
        facts[fact.subject][fact.predicate].append(fact)
        if fact.predicate == "narrower":
            facts[fact.value]["under"].append(fact._replace(value=fact.subject))

    def values(subject: str, *predicates: str) -> list[str]:
        return [fact.value for predicate in predicates for fact in facts[subject][predicate]]

    def texts(subject: str, *predicates: str) -> list[str]:
        """In English if there is any, since that is the language of most abstracts."""
        found = [
            literal
            for predicate in predicates
            for fact in facts[subject][predicate]
            # SKOS-XL puts each label in a resource of its own.
            for literal in (facts[fact.value]["literalForm"] if fact.value in facts else [])
            or [fact]
        ]
        english = [fact for fact in found if fact.language.lower()[:2] in ("", "en")]
        return [" ".join(fact.value.split()) for fact in english or found]

    def is_concept(subject: str) -> bool:
        types = values(subject, "type")
        is_linked = values(subject, "broader", "narrower", "topConceptOf", "inScheme")
        is_other = any(kind.endswith(("ConceptScheme", "Collection", "#Label")) for kind in types)
        return f"{_SKOS}Concept" in types or (bool(is_linked) and not is_other)

    subjects = [subject for subject in list(facts) if is_concept(subject)]
    if not subjects:
        raise InputError(f"{name} holds no skos:Concept. Save the taxonomy as SKOS, or as a table.")
    ids = _short_ids(subjects)
    schemes = {s for s in list(facts) if f"{_SKOS}ConceptScheme" in values(s, "type")}
    rows = [
        (
            ids[subject],
            next(iter(texts(subject, "prefLabel") or texts(subject, "label")), None),
            " ".join(texts(subject, "definition", "description", "comment")) or None,
            [ids.get(s, s) for s in values(subject, "broader", "under") if s not in schemes],
            texts(subject, "altLabel", "hiddenLabel"),
            [*values(subject, "notation"), subject],
        )
        for subject in subjects
    ]
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _short_ids(subjects: list[str]) -> dict[str, str]:
    """The last part of each address, if that tells them apart."""
    ids = {subject: _local(subject.rstrip("/")) for subject in subjects}
    return ids if len(set(ids.values()) - {""}) == len(ids) else {s: s for s in subjects}
