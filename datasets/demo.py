"""The bundled collection: 613 highly cited papers on bibliometrics, from OpenAlex."""

from pathlib import Path


def demo_files() -> list[Path]:
    """The demo's exports, to be read like any others."""
    return [Path(__file__).with_name("demo_data") / "bibliometrics.csv.gz"]
