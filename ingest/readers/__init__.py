"""Reading bibliographic exports of any format, one module to a format."""

from bibclust.ingest.readers.inputs import read

__all__ = ["read"]
