"""Invented papers, and writers that export them as each database would.

Every writer takes a list of `Paper` and returns the bytes of a file.
"""

import csv
import io
import json
import random
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

import polars as pl
import xlsxwriter


@dataclass(frozen=True)
class Person:
    surname: str
    given: str
    number: int
    institution: str = "University of Oakhaven"
    country: str = "Norway"
    code: str = "NO"

    @property
    def name(self):
        return f"{self.surname}, {self.given}"

    @property
    def natural(self):
        return f"{self.given} {self.surname}"

    @property
    def orcid(self):
        return f"0000-0002-{self.number // 10_000:04}-{self.number % 10_000:04}"

    @property
    def address(self):
        return f"{self.institution}, Oakhaven, {self.country}"


@dataclass(frozen=True)
class Paper:
    number: int
    title: str
    year: int
    authors: list
    cites: list = field(default_factory=list)
    abstract: str = "Lichens cover old walls. We count them."
    keywords: tuple = ("lichen", "stone walls")
    venue: str = "Journal of Invented Botany"
    times_cited: int = 7

    @property
    def doi(self):
        return f"10.5555/inv.{self.number}"

    @property
    def volume(self):
        return str(self.year - 1980)

    @property
    def pages(self):
        return str(10 * self.number + 1), str(10 * self.number + 9)

    @property
    def ut(self):
        return f"WOS:{self.number:015}"

    @property
    def eid(self):
        return f"2-s2.0-{85_000_000_000 + self.number}"

    @property
    def lens_id(self):
        return "-".join(f"{self.number:015}"[at : at + 3] for at in range(0, 15, 3))


def three_papers():
    """The third cites the other two, and the second cites the first."""
    ode = Person("Ødegård", "Solveig", 1)
    wyk = Person("van der Wyk", "Pieter", 2, "Tidewater University", "South Africa", "ZA")
    quill = Person("Quill", "Marta", 3)
    first = Paper(1, "Lichens on dry walls", 2001, [ode, wyk])
    second = Paper(2, 'Moss & "rust": a survey, of sorts', 2005, [quill], [first])
    return [first, second, Paper(3, "Mauerflechten über 北海", 2010, [wyk, quill], [first, second])]


def many_papers(count, references=30, seed=0):
    """Papers of a realistic size: four authors, 150 words of abstract, and `references` each."""
    chance = random.Random(seed)
    words = ["".join(chance.choices("aeioulmnrst", k=7)) for _ in range(3000)]
    people = [Person(word.title(), word[::-1].title(), at) for at, word in enumerate(words)]
    papers = []
    for number in range(1, count + 1):
        title, abstract = (" ".join(chance.choices(words, k=k)).capitalize() for k in (9, 150))
        cites = chance.sample(papers, min(references, len(papers)))
        year = 1990 + 30 * number // count
        papers.append(Paper(number, title, year, chance.sample(people, 4), cites, abstract))
    return papers


def delimited(rows, separator=",", above=""):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=separator, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return (above + text.getvalue()).encode()


def workbook(**sheets):
    """An xlsx file from lists of rows of cells."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True, "strings_to_urls": False}) as book:
        dates = book.add_format({"num_format": "yyyy-mm-dd"})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    sheet.write(at, column, cell, dates if hasattr(cell, "year") else None)
    return data.getvalue()


def _sheet(rows):
    return workbook(Sheet1=[list(rows[0]), *(list(row.values()) for row in rows)])


def _parquet(table):
    data = io.BytesIO()
    table.write_parquet(data)
    return data.getvalue()


def _bibtex(key, fields):
    lines = [
        f"  {name} = {{{str(value).replace('&', chr(92) + '&')}}},"
        for name, value in fields.items()
    ]
    return "\n".join([f"@article{{{key},", *lines, "}\n\n"])


def _ris(paper, **more):
    fields = {
        "TY": ["JOUR"],
        "AU": [author.name for author in paper.authors],
        "TI": [paper.title],
        "T2": [paper.venue],
        "AB": [paper.abstract],
        "PY": [paper.year],
        "VL": [paper.volume],
        "SP": [paper.pages[0]],
        "EP": [paper.pages[1]],
        "DO": [paper.doi],
        "KW": paper.keywords,
        "AD": dict.fromkeys(author.address for author in paper.authors),
        **more,
        "ER": [""],
    }
    return (
        "".join(f"{tag}  - {value}\n" for tag, values in fields.items() for value in values) + "\n"
    )


def _bibtex_fields(paper):
    return {
        "author": " and ".join(author.name for author in paper.authors),
        "title": paper.title,
        "journal": paper.venue,
        "year": paper.year,
        "volume": paper.volume,
        "pages": "--".join(paper.pages),
        "doi": paper.doi,
        "abstract": paper.abstract,
    }


def wos_reference(paper):
    first = paper.authors[0]
    place = f"J INVENT BOT, V{paper.volume}, P{paper.pages[0]}"
    return f"{first.surname} {first.given[0]}, {paper.year}, {place}, DOI {paper.doi}"


def _wos_fields(paper):
    authors = paper.authors
    return {
        "PT": ["J"],
        "AU": [f"{author.surname}, {author.given[0]}" for author in authors],
        "AF": [author.name for author in authors],
        "TI": [paper.title],
        "SO": [paper.venue],
        "DT": ["Article"],
        "DE": ["; ".join(paper.keywords)],
        "AB": [paper.abstract],
        "C1": [f"[{author.name}] {author.address}." for author in authors],
        "OI": ["; ".join(f"{author.name}/{author.orcid}" for author in reversed(authors))],
        "CR": [wos_reference(cited) for cited in paper.cites],
        "NR": [str(len(paper.cites))],
        "TC": [str(paper.times_cited)],
        "J9": ["J INVENT BOT"],
        "PY": [str(paper.year)],
        "VL": [paper.volume],
        "BP": [paper.pages[0]],
        "EP": [paper.pages[1]],
        "DI": [paper.doi.upper()],
        "WC": ["Plant Sciences; Mycology"],
        "UT": [paper.ut],
    }


def wos_text(papers):
    lines = ["\ufeffFN Clarivate Analytics Web of Science", "VR 1.0"]
    for paper in papers:
        lines += [f"{tag} " + "\n   ".join(v) for tag, v in _wos_fields(paper).items() if v]
        lines.append("ER\n")
    return "\n".join([*lines, "EF"]).encode()


def wos_tab(papers):
    rows = [["; ".join(values) for values in _wos_fields(paper).values()] for paper in papers]
    lines = ["\t".join(_wos_fields(papers[0])), *("\t".join(row) + "\t" for row in rows)]
    return "".join(f"{line}\r\n" for line in lines).encode("utf-16")


def wos_excel(papers):
    headers = [
        *("Publication Type", "Authors", "Author Full Names", "Article Title", "Source Title"),
        *("Document Type", "Author Keywords", "Abstract", "Addresses", "ORCIDs"),
        *("Cited References", "Cited Reference Count", "Times Cited, WoS Core"),
        *("Journal Abbreviation", "Publication Year", "Volume", "Start Page", "End Page", "DOI"),
        *("WoS Categories", "UT (Unique WOS ID)"),
    ]
    rows = [["; ".join(values) for values in _wos_fields(paper).values()] for paper in papers]
    return workbook(savedrecs=[headers, *([int(c) if c.isdigit() else c for c in r] for r in rows)])


def wos_bibtex(papers):
    entries = [
        _bibtex(
            paper.ut,
            {
                **_bibtex_fields(paper),
                "Type": "Article",
                "Keywords": "; ".join(paper.keywords),
                "Affiliation": "\n   ".join(f"{a.name}, {a.address}." for a in paper.authors),
                "ORCID-Numbers": "\n   ".join(f"{a.name}/{a.orcid}" for a in paper.authors),
                "Cited-References": "\n   ".join(f"{wos_reference(c)}." for c in paper.cites),
                "Times-Cited": paper.times_cited,
                "Unique-ID": paper.ut,
            },
        )
        for paper in papers
    ]
    return "".join(entries).encode()


def wos_ris(papers):
    notes = "Times Cited in Web of Science Core Collection:  {}\nTotal Times Cited:  99"
    return "".join(_ris(p, AN=[p.ut], N1=[notes.format(p.times_cited)]) for p in papers).encode()


def scopus_reference(paper, grammar=2023):
    """In the grammar that Scopus used in 2022, in 2023 or in 2025."""
    pages = f"pp. {'-'.join(paper.pages)}"
    if grammar == 2022:
        names = ", ".join(f"{author.surname}, {author.given[0]}." for author in paper.authors)
        return f"{names}, {paper.title} ({paper.year}) {paper.venue}, {paper.volume}, {pages}"
    names = [f"{author.surname} {author.given[0]}." for author in paper.authors]
    joined = ("; " if grammar == 2025 else ", ").join(names)
    return f"{joined}, {paper.title}, {paper.venue}, {paper.volume}, {pages}, ({paper.year})"


def scopus_csv(papers, grammar=2023):
    rows = [
        {
            "Authors": "; ".join(f"{a.surname} {a.given[0]}." for a in paper.authors),
            "Author full names": "; ".join(f"{a.name} ({a.number})" for a in paper.authors),
            "Author(s) ID": "; ".join(str(author.number) for author in paper.authors),
            "Title": paper.title,
            "Year": paper.year,
            "Source title": paper.venue,
            "Volume": paper.volume,
            "Page start": paper.pages[0],
            "Page end": paper.pages[1],
            "Cited by": paper.times_cited,
            "DOI": paper.doi,
            "Affiliations": "; ".join(dict.fromkeys(author.address for author in paper.authors)),
            "Authors with affiliations": "; ".join(f"{a.name}, {a.address}" for a in paper.authors),
            "Abstract": paper.abstract,
            "Author Keywords": "; ".join(paper.keywords),
            "References": "; ".join(scopus_reference(cited, grammar) for cited in paper.cites),
            "Document Type": "Article",
            "EID": paper.eid,
        }
        for paper in papers
    ]
    return delimited(rows, above="\ufeff")


def _scopus_link(paper):
    return f"https://www.scopus.com/inward/record.uri?eid={paper.eid}&partnerID=40"


def scopus_bibtex(papers):
    entries = [
        _bibtex(
            f"{paper.authors[0].surname}{paper.year},1",
            {
                **_bibtex_fields(paper),
                "note": f"Cited by: {paper.times_cited}",
                "url": _scopus_link(paper),
                "affiliations": "; ".join(author.address for author in paper.authors),
                "author_keywords": "; ".join(paper.keywords),
                "funding_text\xa01": "None to speak of.",
                "references": "; ".join(scopus_reference(cited, 2022) for cited in paper.cites),
                "source": "Scopus",
            },
        )
        for paper in papers
    ]
    return "".join(["Scopus\nEXPORT DATE: 2 May 2025\n\n", *entries]).encode()


def scopus_ris(papers):
    def notes(paper):
        references = ";\n".join(scopus_reference(cited, 2022) for cited in paper.cites)
        return [f"Cited By :{paper.times_cited}", *[f"References: {references}"] * bool(references)]

    return "".join(
        _ris(p, N1=notes(p), DB=["Scopus"], UR=[_scopus_link(p)]) for p in papers
    ).encode()


def openalex_work(paper):
    index = {}
    for at, word in enumerate(paper.abstract.split()):
        index.setdefault(word, []).append(at)
    levels = {"domain": "Life Sciences", "field": "Biology", "subfield": "Botany"}
    topic = {"id": "https://openalex.org/T1", "display_name": "Lichens", "score": 0.5}
    return {
        "id": f"https://openalex.org/W{paper.number}",
        "doi": f"https://doi.org/{paper.doi}",
        "display_name": paper.title,
        "publication_year": paper.year,
        "type": "article",
        "cited_by_count": paper.times_cited,
        "primary_location": {"source": {"display_name": paper.venue}},
        "biblio": {
            "volume": paper.volume,
            "first_page": paper.pages[0],
            "last_page": paper.pages[1],
        },
        "authorships": [
            {
                "author": {
                    "id": f"https://openalex.org/A{author.number}",
                    "display_name": author.natural,
                    "orcid": f"https://orcid.org/{author.orcid}",
                },
                "institutions": [{"display_name": author.institution, "country_code": author.code}],
            }
            for author in paper.authors
        ],
        "referenced_works": [f"https://openalex.org/W{cited.number}" for cited in paper.cites],
        "keywords": [{"display_name": keyword} for keyword in paper.keywords],
        "topics": [topic | {level: {"display_name": name} for level, name in levels.items()}],
        "abstract_inverted_index": index,
    }


def openalex_lines(papers):
    return "".join(json.dumps(openalex_work(paper)) + "\n" for paper in papers).encode()


def openalex_page(papers):
    page = {"meta": {"count": len(papers)}, "results": [openalex_work(paper) for paper in papers]}
    return json.dumps(page, indent=1).encode()


def openalex_parquet(papers):
    works = [openalex_work(paper) for paper in papers]
    for work in works:
        work["abstract_inverted_index"] = json.dumps(work["abstract_inverted_index"])
    return _parquet(pl.DataFrame(works))


def openalex_csv(papers):
    def row(paper):
        work, authors = openalex_work(paper), paper.authors
        return {
            **{name: value for name, value in work.items() if isinstance(value, str | int)},
            **{f"biblio.{name}": value for name, value in work["biblio"].items()},
            "abstract": paper.abstract,
            "primary_location.source.display_name": paper.venue,
            "authorships.author.display_name": "|".join(author.natural for author in authors),
            "authorships.author.orcid": "|".join(author.orcid for author in authors),
            "authorships.institutions.display_name": "|".join(a.institution for a in authors),
            "authorships.countries": "|".join(author.code for author in authors),
            "keywords.display_name": "|".join(paper.keywords),
            "referenced_works": "|".join(work["referenced_works"]),
        }

    return delimited([row(paper) for paper in papers])


def crossref_json(papers):
    items = [
        {
            "DOI": paper.doi,
            "type": "journal-article",
            "title": [escape(paper.title)],
            "abstract": f"<jats:title>Abstract</jats:title><jats:p>{paper.abstract}</jats:p>",
            "container-title": [paper.venue],
            "issued": {"date-parts": [[paper.year, 5]]},
            "volume": paper.volume,
            "page": "-".join(paper.pages),
            "is-referenced-by-count": paper.times_cited,
            "author": [
                {
                    "family": author.surname,
                    "given": author.given,
                    "ORCID": f"http://orcid.org/{author.orcid}",
                    "affiliation": [{"name": author.address}],
                }
                for author in paper.authors
            ],
            "reference": [
                {"DOI": cited.doi.upper(), "year": str(cited.year)} for cited in paper.cites
            ],
        }
        for paper in papers
    ]
    return json.dumps({"status": "ok", "message": {"items": items}}).encode()


def semantic_scholar_json(papers):
    data = [
        {
            "paperId": f"{paper.number:040x}",
            "externalIds": {"DOI": paper.doi, "CorpusId": paper.number},
            "title": paper.title,
            "abstract": paper.abstract,
            "year": paper.year,
            "citationCount": paper.times_cited,
            "publicationTypes": ["JournalArticle"],
            "journal": {
                "name": paper.venue,
                "volume": paper.volume,
                "pages": " - ".join(paper.pages),
            },
            "authors": [{"authorId": str(a.number), "name": a.natural} for a in paper.authors],
            "references": [{"paperId": f"{c.number:040x}", "title": c.title} for c in paper.cites],
        }
        for paper in papers
    ]
    return json.dumps(data).encode()


def lens_csv(papers):
    rows = [
        {
            "Lens ID": paper.lens_id,
            "Title": paper.title,
            "Publication Year": paper.year,
            "Publication Type": "journal article",
            "Source Title": paper.venue,
            "Author/s": "; ".join(author.natural for author in paper.authors),
            "Abstract": paper.abstract,
            "Volume": paper.volume,
            "Start Page": paper.pages[0],
            "End Page": paper.pages[1],
            "Keywords": "; ".join(paper.keywords),
            "DOI": paper.doi,
            "References": "; ".join(cited.lens_id for cited in paper.cites),
            "Citing Works Count": paper.times_cited,
        }
        for paper in papers
    ]
    return delimited(rows)


def dimensions_csv(papers):
    def reference(paper):
        names = "; ".join(author.name for author in paper.authors)
        place = f"{paper.venue}|{paper.year}|{paper.volume}||{'-'.join(paper.pages)}"
        return f"[{names}]|[ur.1; ur.2]|{place}|{paper.doi}|pub.{paper.number}|{paper.times_cited}"

    rows = [
        {
            "Publication ID": f"pub.{paper.number}",
            "DOI": paper.doi,
            "Title": paper.title,
            "Abstract": paper.abstract,
            "Source title": paper.venue,
            "PubYear": paper.year,
            "Volume": paper.volume,
            "Pagination": "-".join(paper.pages),
            "Publication Type": "Article",
            "Authors": "; ".join(author.name for author in paper.authors),
            "Authors (Raw Affiliation)": "; ".join(
                f"{a.name} ({a.address})" for a in paper.authors
            ),
            "Times cited": paper.times_cited,
            "Cited references": ";".join(map(reference, paper.cites)),
        }
        for paper in papers
    ]
    return delimited(rows, above='"About the data: Exported on May 02, 2025. Criteria: lichen."\n')


def medline(papers):
    def fields(paper):
        yield from [("PMID", paper.number), ("VI", paper.volume), ("DP", f"{paper.year} May")]
        yield from [("TI", paper.title), ("PG", "-".join(paper.pages))]
        yield from [
            ("LID", f"{paper.doi} [doi]"),
            ("AB", paper.abstract.replace(". ", ". \n      ")),
        ]
        for author in paper.authors:
            yield from [("FAU", author.name), ("AU", f"{author.surname} {author.given[0]}")]
            yield from [
                ("AUID", f"ORCID: {author.orcid}"),
                ("AD", f"{author.address}. a@example.org."),
            ]
        yield from [("PT", "Journal Article"), ("JT", paper.venue), ("MH", "*Lichens/growth")]
        yield from [*(("OT", keyword) for keyword in paper.keywords), ("SO", "J Invent Bot.")]

    records = ["".join(f"{tag:4}- {value}\n" for tag, value in fields(paper)) for paper in papers]
    return "\n".join(records).encode()


def pubmed_xml(papers):
    def each(template, things):
        return "".join(template.format(thing) for thing in things)

    author = (
        "<Author><LastName>{0.surname}</LastName><ForeName>{0.given}</ForeName>"
        '<Identifier Source="ORCID">{0.orcid}</Identifier>'
        "<AffiliationInfo><Affiliation>{0.address}.</Affiliation></AffiliationInfo></Author>\n"
    )
    reference = (
        "<Reference><Citation>{0.year}</Citation><ArticleIdList>"
        '<ArticleId IdType="pubmed">{0.number}</ArticleId></ArticleIdList></Reference>\n'
    )
    articles = [
        f"""<PubmedArticle><MedlineCitation><PMID>{paper.number}</PMID><Article>
<Journal><JournalIssue><Volume>{paper.volume}</Volume><PubDate><Year>{paper.year}</Year>
<Month>05</Month></PubDate></JournalIssue><Title>{paper.venue}</Title></Journal>
<ArticleTitle><i>{escape(paper.title)}</i></ArticleTitle>
<Pagination><MedlinePgn>{"-".join(paper.pages)}</MedlinePgn></Pagination>
<Abstract><AbstractText>{paper.abstract}</AbstractText></Abstract>
<AuthorList>{each(author, paper.authors)}</AuthorList>
<PublicationTypeList><PublicationType>Journal Article</PublicationType></PublicationTypeList>
</Article><KeywordList>{each("<Keyword>{}</Keyword>", paper.keywords)}</KeywordList>
</MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">{paper.doi}</ArticleId>
</ArticleIdList><ReferenceList>{each(reference, paper.cites)}</ReferenceList></PubmedData>
</PubmedArticle>
"""
        for paper in papers
    ]
    opening = '<?xml version="1.0"?>\n<PubmedArticleSet>\n'
    return "".join([opening, *articles, "</PubmedArticleSet>\n"]).encode()


def ris(papers):
    return "".join(map(_ris, papers)).encode()


def bibtex(papers):
    entries = [
        _bibtex(f"key{p.number}", _bibtex_fields(p) | {"keywords": ", ".join(p.keywords)})
        for p in papers
    ]
    return "".join(entries).encode()


def smart(papers):
    linked = {paper.number: [cited.number for cited in paper.cites] for paper in papers}
    for paper in papers:
        for cited in paper.cites:
            linked[cited.number].append(paper.number)
    lines = []
    for paper in papers:
        lines += [f".I {paper.number}", ".T", paper.title, ".W", paper.abstract]
        lines += [".B", f"CACM May, {paper.year}", ".A", *(a.name for a in paper.authors)]
        lines += [".K", ", ".join(paper.keywords), ".C", "3.74, 5.1", ".X"]
        lines += [f"{other}\t5\t{paper.number}" for other in [paper.number, *linked[paper.number]]]
    return "\n".join([*lines, ""]).encode()


def _table_rows(papers):
    return [
        {
            "id": f"{paper.number:03}",
            "title": paper.title,
            "authors": "; ".join(author.name for author in paper.authors),
            "year": paper.year,
            "venue": paper.venue,
            "doi": paper.doi,
            "abstract": paper.abstract,
            "keywords": "; ".join(paper.keywords),
            "references": "; ".join(f"{cited.number:03}" for cited in paper.cites),
            "times_cited": paper.times_cited,
        }
        for paper in papers
    ]


def table_csv(papers):
    return delimited(_table_rows(papers))


def table_xlsx(papers):
    return _sheet(_table_rows(papers))


def table_parquet(papers):
    return _parquet(pl.DataFrame(_table_rows(papers)))


def edge_list(papers):
    return delimited([{"citing": p.number, "cited": c.number} for p in papers for c in p.cites])


def snap_edge_list(papers):
    lines = [f"{paper.number}\t{cited.number}\n" for paper in papers for cited in paper.cites]
    return "".join(["# Directed graph\n# FromNodeId\tToNodeId\n", *lines]).encode()


def opencitations_csv(papers):
    rows = [
        {
            "oci": "1-2",
            "citing": f"omid:br/06{p.number} doi:{p.doi}",
            "cited": f"doi:{c.doi} pmid:1",
        }
        for p in papers
        for c in p.cites
    ]
    return delimited(rows)


RECORD_WRITERS = [
    *(wos_text, wos_tab, wos_excel, wos_bibtex, wos_ris, scopus_csv, scopus_bibtex, scopus_ris),
    *(openalex_lines, openalex_page, openalex_parquet, openalex_csv, crossref_json),
    *(semantic_scholar_json, lens_csv, dimensions_csv, medline, pubmed_xml, ris, bibtex, smart),
    *(table_csv, table_xlsx, table_parquet),
]
LINK_WRITERS = [edge_list, snap_edge_list, opencitations_csv]
