"""XML from a user's file, read without entities or outside resources."""

import io
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, ParseError, iterparse

from bibclust.errors import InputError, LimitError
from bibclust.files import limits
from bibclust.files.opening import File


class MalformedXml(InputError):
    def __init__(self, name: str, error: ParseError) -> None:
        self.line = error.position[0]
        self.reason = f"the XML is malformed ({str(error).partition(':')[0]})"
        super().__init__(f"{name}, line {self.line}: {self.reason}. Export or download it again.")


def xml_root(file: File) -> Element:
    """The whole document."""
    *_, root = _ended(file)
    return root


def xml_elements(file: File, tags: Collection[str]) -> Iterator[Element]:
    """Each element with one of `tags`. It is emptied when the next is asked for, to save memory."""
    for element in _ended(file):
        if element.tag in tags:
            yield element
            element.clear()


def _ended(file: File) -> Iterator[Element]:
    # The standard parser never fetches a DTD, so without declarations nothing can be expanded.
    if b"<!ENTITY" in file.utf8:
        raise InputError(f"{file.name} declares XML entities, which are not read. Save it without.")
    depth = 0
    try:
        for event, element in iterparse(io.StringIO(file.text.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > limits.XML_DEPTH:
                raise LimitError(f"{file.name} nests XML more than {limits.XML_DEPTH} levels deep.")
            if event == "end":
                yield element
    except ParseError as error:
        raise MalformedXml(file.name, error) from None
