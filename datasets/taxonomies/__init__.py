"""The built-in taxonomies. README.md in this folder says which parts are model-written."""

from pathlib import Path

TITLES = {
    "oecd": "OECD fields of research and development",
    "computing-1976": "Areas of the 1976 Encyclopedia of Computer Science",
    "science-studies": "Topics of quantitative science studies",
}


def taxonomy_file(name: str) -> Path:
    """The plain table of one of `TITLES`, to be read like a user's."""
    return Path(__file__).with_name(f"{name}.csv")
