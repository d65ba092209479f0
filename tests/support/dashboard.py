"""An invented field, as two databases export it, and ways to read a page without a browser."""

import csv
import json
import random
from urllib.parse import parse_qsl, urlencode, urlsplit

from plotly.io.json import to_json_plotly

from bibclust.dashboard import pages
from bibclust.dashboard.components.downloads import download
from bibclust.dashboard.view import View

MARKUP = '<img src=x onerror="window.ran=1"><a href="/x">%{x} [b](/x)'
TOPICS = {
    "glacier": "glacier melt moraine ice alpine snow",
    "honeybee": "honeybee hive pollen colony nectar queen",
    "sonnet": "sonnet rhyme metre stanza verse poet",
}
AUTHORS = {
    "glacier": ["Arvola, Maren", "Brekke, Olav", "Quill, Jana"],
    "honeybee": ["Dunmore, Tessa", "Eklow, Piet", "Quill, Jonas"],
    "sonnet": ["Farrago, Lucia", "Gantry, Hugo", "Halloway, Ines"],
}
ROSTER = "group,name\n" + "".join(
    f'{group},"{name}"\n'
    for group, names in {
        "Earth": ["Arvola, Maren", "Brekke, Olav", "Quill, J."],
        "Letters": [*AUTHORS["sonnet"], "Nowhere, Nils"],
    }.items()
    for name in names
)
PER_TOPIC = 20


def invented_papers():
    """Each cites earlier papers of its topic and that topic's classics. One title holds markup."""
    chance, papers = random.Random(0), []
    for number in range(PER_TOPIC):
        for topic, words in TOPICS.items():
            earlier = [paper for paper in papers if paper["topic"] == topic]
            papers.append(
                {
                    "topic": topic,
                    "title": " ".join(
                        [topic, *chance.sample(words.split()[1:], 3), f"part {len(papers)}"]
                    ),
                    "authors": chance.sample(AUTHORS[topic], 2),
                    "year": 2000 + number,
                    "page": 100 + 10 * len(papers),
                    "cites": chance.sample(earlier, min(len(earlier), 4)),
                }
            )
    papers[0]["title"] = f"glacier ice {MARKUP}"
    return papers


def write_exports(folder):
    """Web of Science has the first 45 papers and Scopus the last 20, so that 5 are in both."""
    papers = invented_papers()
    wos, scopus = folder / "savedrecs.txt", folder / "scopus.csv"
    records = "".join(map(_wos_record, papers[:45]))
    wos.write_text(f"FN Clarivate Analytics Web of Science\nVR 1.0\n{records}EF\n")
    with scopus.open("w", newline="") as stream:
        rows = [_scopus_row(paper) for paper in papers[40:]]
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return [wos, scopus]


def _short(name, stop=""):
    surname, given = name.split(", ")
    return f"{surname} {given[0]}{stop}"


def _wos_record(paper):
    references = [
        f"{_short(p['authors'][0])}, {p['year']}, J INVENT, V7, P{p['page']}, DOI "
        f"10.5555/{p['page']}"
        for p in paper["cites"]
    ]
    fields = {
        "PT": ["J"],
        "AU": [_short(name).replace(" ", ", ") for name in paper["authors"]],
        "AF": paper["authors"],
        "TI": [paper["title"]],
        "SO": ["JOURNAL OF INVENTION"],
        "DE": [paper["topic"]],
        "C1": [f"[{'; '.join(paper['authors'])}] Univ {paper['topic'].title()}, Oslo, Norway."],
        "CR": [*references, f"Elder A, 1950, OLD {paper['topic'].upper()} BOOK"],
        "TC": [str(paper["page"] % 70)],
        "PY": [str(paper["year"])],
        "VL": ["7"],
        "BP": [str(paper["page"])],
        "DI": [f"10.5555/{paper['page']}"],
        "UT": [f"WOS:{paper['page']:015}"],
    }
    return (
        "".join(f"{tag} " + "\n   ".join(lines) + "\n" for tag, lines in fields.items()) + "ER\n\n"
    )


def _scopus_row(paper):
    references = (
        f"{_short(p['authors'][0], '.')}, {p['title'].split(' <')[0]}, Journal of Invention, 7, "
        f"pp. {p['page']}-{p['page'] + 9}, ({p['year']})"
        for p in paper["cites"]
    )
    return {
        "Authors": "; ".join(_short(name, ".") for name in paper["authors"]),
        "Author full names": "; ".join(paper["authors"]),
        "Title": paper["title"],
        "Year": paper["year"],
        "Source title": "Journal of Invention",
        "Volume": 7,
        "Page start": paper["page"],
        "Cited by": paper["page"] % 70,
        "DOI": f"10.5555/{paper['page']}",
        "References": "; ".join(references),
        "EID": f"2-s2.0-{paper['page']:011}",
    }


def drawn(workspace, url):
    """A page as the browser would receive it."""
    return json.loads(to_json_plotly(pages.draw(View.of(workspace, url))))


def _parts(props):
    """What a component holds: its children, or a grid's cells."""
    if "rowData" not in props:
        return props.get("children")
    return [
        {"type": "Cell", "props": {"children": c}} for r in props["rowData"] for c in r.values()
    ]


def nodes(page, kind=None):
    """The properties of all its components, or of those of one type."""
    if isinstance(page, list):
        assert not any(isinstance(child, list) for child in page), "Dash draws no nested lists"
        for child in page:
            yield from nodes(child, kind)
    elif isinstance(page, dict):
        if kind in (None, page["type"]):
            yield page["props"]
        yield from nodes(_parts(page["props"]), kind)


def text_of(page, between=""):
    if isinstance(page, list):
        return between.join(text_of(child, between) for child in page)
    if isinstance(page, dict):
        return text_of(_parts(page.get("props", page)), between)
    return "" if page is None else str(page)


CHOICES = {"tab", "measure", "works", "cited", "ranking", "link"}


def kind_of(url):
    parts = urlsplit(url)
    query = [(k, v if k in CHOICES else "") for k, v in parse_qsl(parts.query) if "." not in k]
    tab = dict(query).get("tab")
    return parts.path, tab, *sorted(pair for pair in query if pair[0] not in CHOICES | {"level"})


def crawl(workspace, word="glacier"):
    """Follow one link of each kind from the start, and return the pages by their addresses."""
    found, seen = {}, set()
    waiting = [path for path, page in pages.PAGES.items() if page.is_listed]
    waiting.append(f"/search?q={word}")
    if workspace.project.corpus.record_count:
        waiting.append("/paper?paper=0")
    while waiting:
        url = waiting.pop()
        if kind_of(url) not in seen:
            seen.add(kind_of(url))
            found[url] = drawn(workspace, url)
            waiting += reversed([link["href"] for link in nodes(found[url], "Link")])
    return found


def failures(found):
    return {
        url: text_of(page) for url, page in found.items() if "This cannot be shown" in text_of(page)
    }


def send(client, action, **values):
    report = client.post(f"/do/{action}", data=values).json
    while report.get("ticket"):
        report = client.get("/progress", query_string={"ticket": report["ticket"]}).json
    return report


def rows_of(page, name=""):
    """The texts of the cells of the first table, or of the one with that name."""
    rows = next(grid for grid in nodes(page, "AgGrid") if grid["id"].startswith(name))["rowData"]
    return [list(map(text_of, row.values())) for row in rows]


def download_forms(page):
    return [form["action"] for form in nodes(page, "Form") if "data-download" in form]


def saved(workspace, form, **values):
    """The file that one of the `download_forms` gives."""
    return download(workspace, f"{form}&{urlencode(values)}")[0]


def form_on(workspace, url, action):
    """What the first such form of a page would send if it were left as it is."""
    forms = nodes(drawn(workspace, url), "Form")
    form = next(f for f in forms if f["action"].startswith(f"/do/{action}?"))
    controls = [control["attributes"] for control in nodes(form["children"], "Control")]
    return dict(parse_qsl(urlsplit(form["action"]).query)) | {
        control["name"]: control.get("value", control.get("defaultValue", ""))
        for control in controls
        if control.get("defaultChecked", True) and control.get("type") != "file"
    }
