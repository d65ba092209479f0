"""`bibclust fetch` and `bibclust snapshot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import bibclust
from bibclust.cli.arguments import Scheduler, given
from bibclust.cli.terminal import command_line, progress_bars, say, say_table
from bibclust.errors import InputError

if TYPE_CHECKING:
    from bibclust.ingest.openalex.download import Estimate
    from bibclust.project.fetching import Fetched

_ROWS = 20


def _option(name: str, value: str | None, text: str, **more: Any) -> Any:
    return typer.Option(name, metavar=value, help=text, **more)


Texts = list[str] | None
Search = Annotated[str | None, _option("--search", "WORDS", "Works with these words.")]
Filter = Annotated[
    Texts, _option("--filter", "FIELD:VALUE", "As OpenAlex writes it: publication_year:2015-2020.")
]
Institutions = Annotated[
    Texts, _option("--institution", "ID", "Works from this institution: an OpenAlex or ROR id.")
]
Authors = Annotated[Texts, _option("--author", "ID", "Works by this author: an OpenAlex id.")]
Orcids = Annotated[Texts, _option("--orcid", "ORCID", "Works by the person with this ORCID.")]
Dois = Annotated[Texts, _option("--dois", "DOI|FILE", "A DOI, or a list or table of them.")]
Expanded = Annotated[bool, _option("--expanded", None, "Include OpenAlex's expansion corpus.")]
Overwrite = Annotated[bool, _option("--overwrite", None, "Replace the output.")]


def fetch(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Such as works.jsonl.gz.")
    ],
    search: Search = None,
    filter: Filter = None,
    institutions: Institutions = None,
    authors: Authors = None,
    orcids: Orcids = None,
    dois: Dois = None,
    roster: Annotated[Path | None, _option("--roster", "FILE", "Works by these people.")] = None,
    enrich: Annotated[
        list[Path] | None,
        _option("--enrich", "EXPORT", "An export's works, for their references and citations."),
    ] = None,
    cited: Annotated[bool, _option("--cited", None, "Add the works that they cite.")] = False,
    citing: Annotated[bool, _option("--citing", None, "Add the works that cite them.")] = False,
    expanded: Expanded = False,
    topics: Annotated[
        bool, _option("--topics", None, "Fetch the topic taxonomy instead, such as to topics.csv.")
    ] = False,
    dry_run: Annotated[bool, _option("--dry-run", None, "Only show the count and cost.")] = False,
    max_cost: Annotated[
        float, _option("--max-cost", "DOLLARS", "Refuse more. A free key has $1 a day.", min=0)
    ] = 1.0,
    overwrite: Overwrite = False,
    api_url: Annotated[str | None, _option("--api-url", "URL", "A mirror of the service.")] = None,
) -> None:
    """Get records from OpenAlex. Run it again to resume after an interruption.

    Put your free key in the environment variable OPENALEX_API_KEY. Most options can be repeated,
    and --author and --institution also take a name.
    """
    terms = given(
        {
            **{"search": search, "filter": filter, "institutions": institutions},
            **{"authors": authors, "orcids": orcids, "dois": dois},
            **{"roster": roster, "enrich": enrich},
        }
    )
    if topics:
        if terms or cited or citing or dry_run:
            raise InputError("--topics fetches the whole taxonomy. Give it with -o alone.")
        with progress_bars():
            count = bibclust.fetch_topics(output, overwrite=overwrite, api_url=api_url)
        say(f"Saved {count:,} topics to {output}.", bold=True)
        say(f"Next: {command_line('map', 'PROJECT', '--taxonomy', output)}")
        return
    with progress_bars():
        fetched = bibclust.fetch(
            output,
            cited=cited,
            citing=citing,
            expanded=expanded,
            dry_run=dry_run,
            max_cost=max_cost,
            overwrite=overwrite,
            api_url=api_url,
            on_estimate=_say_estimate,
            **terms,
        )
    _say_missing(fetched, output)
    if dry_run:
        if cited or citing:
            say("Cited and citing works are estimated once these have been fetched.")
    elif not fetched.works:
        raise InputError("OpenAlex has no works that fit the request. Nothing was saved.")
    else:
        say(f"Saved {fetched.works:,} works to {', '.join(map(str, fetched.files))}.", bold=True)
        say(f"Next: {command_line('run', *(enrich or []), *fetched.files, '-o', 'PROJECT')}")


def snapshot(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A folder, or s3://openalex/data/parquet/works.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="The folder to create.")
    ],
    search: Search = None,
    filter: Filter = None,
    institutions: Institutions = None,
    authors: Authors = None,
    orcids: Orcids = None,
    dois: Dois = None,
    expanded: Expanded = False,
    overwrite: Overwrite = False,
    scheduler: Scheduler = None,
    s3_endpoint: Annotated[
        str | None, _option("--s3-endpoint", "URL", "An S3 service other than Amazon's.")
    ] = None,
    s3_region: Annotated[
        str | None, _option("--s3-region", "NAME", "The bucket's region, if not us-east-1.")
    ] = None,
) -> None:
    """Filter an OpenAlex snapshot into a collection. Run it again to resume."""
    options = {
        **{"search": search, "filter": filter, "institutions": institutions},
        **{"authors": authors, "orcids": orcids, "dois": dois, "expanded": expanded},
        **{"scheduler": scheduler, "s3_endpoint": s3_endpoint, "s3_region": s3_region},
    }
    with progress_bars():
        kept = bibclust.snapshot(source, output, overwrite=overwrite, **given(options))
    say(f"Saved {kept.works:,} works to {output}.", bold=True)
    say(f"Parts read: {kept.parts:,}. Records read: {kept.versions_read:,}.")
    say(f"Left out as outdated or deleted: {kept.outdated:,}.")
    if kept.absent_parts:
        say(f"Parts that the manifest lists and {source} lacks: {kept.absent_parts:,}.", bold=True)
    say(f"Next: {command_line('run', output, '-o', 'PROJECT')}")


def _say_estimate(estimate: "Estimate") -> None:
    say(f"Expected: up to {estimate.works:,} {estimate.stage}, for about ${estimate.dollars:.4f}.")


def _say_missing(fetched: "Fetched", output: Path) -> None:
    import polars as pl

    from bibclust.export.tables import write_table

    rows = [(missing.what, missing.reason) for missing in fetched.missing]
    say_table(f"Not fetched: {len(rows):,}", ["What", "Why"], rows[:_ROWS])
    if len(rows) > _ROWS:
        path = output.with_name(f"{output.name}.missing.csv")
        write_table(pl.DataFrame(rows, ["what", "reason"], orient="row"), path)
        say(f"All of them are listed in {path}.")
    if cut := fetched.cut_author_lists:
        say(f"Works whose author list may be cut off at 100: {len(cut):,}, such as {cut[0]}.")
