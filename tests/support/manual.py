"""The examples and links in a page of the manual."""

import re
import shlex
from dataclasses import dataclass

_FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"\s*(?:\$ )?(?:\w+=\S+ |uv run )*bibclust (.*)")
_FILE_NAME = re.compile(r"`([\w-]+\.\w+)`")
_SHELLS = "", "sh", "bash", "console"


@dataclass(frozen=True)
class Example:
    kind: str  # "command", "python" or "file"
    text: str
    name: str | None = None  # of a file

    @property
    def arguments(self):
        """A command's words after `bibclust`, up to any pipe or redirection."""
        words = shlex.split(self.text, comments=True)
        return words[: next((i for i, w in enumerate(words) if w in ("|", ">")), len(words))]


def examples(page):
    """In order. A block in another language is the file that the paragraph before it names."""
    for fence in _FENCE.finditer(page):
        indent, language, body = fence.groups()
        body = re.sub(f"(?m)^{indent}", "", body)
        if language == "python":
            yield Example("python", body)
        elif language in _SHELLS:
            lines = re.split(r"\n|&&", body.replace("\\\n", " "))
            yield from (Example("command", m[1]) for m in map(_COMMAND.match, lines) if m)
        elif names := _FILE_NAME.findall(page[: fence.start()].rstrip().rpartition("\n\n")[2]):
            yield Example("file", body, names[-1])


def mentions(page):
    """The commands that the running text names, each with the options given to it there.

    "bibclust projects" is a folder.
    """
    for command, rest in re.findall(
        r"`bibclust (?!projects`)([a-z]+)([^`]*)`", _FENCE.sub("", page)
    ):
        yield command, re.findall(r"(?<!\S)--[a-z][a-z0-9-]*", rest)


def links(page):
    """The path and the anchor of each link within the project. Either may be empty."""
    return re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", _FENCE.sub("", page))


def anchors(page):
    """Those of the headings, as GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", _FENCE.sub("", page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
