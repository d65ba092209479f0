"""OpenAlex's topics, as the table in which OpenAlex itself publishes them."""

import polars as pl

from bibclust.ingest.openalex.client import Client, Json
from bibclust.ingest.openalex.ids import short
from bibclust.progress import announce

_LEVELS = ("subfield", "field", "domain")
_FIELDS = {"select": ",".join(["id", "display_name", "description", "keywords", *_LEVELS])}


def topic_table(client: Client) -> pl.DataFrame:
    topics: dict[str, Json] = {}
    cursor = "*"
    while cursor:
        page = client.page("topics", _FIELDS, cursor)
        topics |= {topic["id"]: topic for topic in page["results"]}
        announce("Fetching topics", len(topics) / (page["meta"]["count"] or 1))
        cursor = page["results"] and page["meta"]["next_cursor"]
    return pl.DataFrame([_row(topics[id]) for id in sorted(topics)], infer_schema_length=None)


def _row(topic: Json) -> Json:
    row: Json = {}
    for level, concept in {"topic": topic, **{level: topic[level] for level in _LEVELS}}.items():
        row |= {f"{level}_id": short(str(concept["id"])), f"{level}_name": concept["display_name"]}
    return row | {"keywords": "; ".join(topic["keywords"] or []), "summary": topic["description"]}
