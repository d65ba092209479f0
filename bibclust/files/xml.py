"""XML from a user's file, read without entities or outside resources."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from bibclust.errors import InputError, LimitError
from bibclust.files import limits
from bibclust.files.opening import File


def xml_root(file: File) -> Element:
    """The whole document."""
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root: Element = ElementTree.fromstring(file.text.lstrip())
    except ParseError as error:
        raise InputError(f"{file.name} is not well-formed XML ({error}). Save it again.") from None
    except DefusedXmlException:
        raise InputError(f"{file.name} declares XML entities. Save it without them.") from None
    level = [root]
    for _ in range(limits.XML_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise LimitError(f"{file.name} nests XML more than {limits.XML_DEPTH} levels deep.")
    return root


def xml_elements(file: File, tag: str) -> Iterator[tuple[int, Element | None]]:
    """The line of each element whose name fits the pattern `tag`, and the element if it is sound.

    Each is parsed by itself, so one fault costs one element. It also keeps the document type out
    of the parser's sight, and with it any entity.
    """
    text = file.utf8
    starts = list(re.finditer(rb"<(%b)[\s>]" % tag.encode(), text))
    line, previous = 1, 0
    for found, limit in zip(starts, [*(s.start() for s in starts[1:]), len(text)], strict=False):
        line += text.count(b"\n", previous, found.start())
        previous, closing = found.start(), b"</%b>" % found[1]
        end = text.rfind(closing, previous, limit)
        yield line, _parsed(text[previous : end + len(closing)]) if end >= 0 else None


def _parsed(fragment: bytes) -> Element | None:
    try:
        # The document's root may have declared these prefixes.
        return fromstring(b'<root xmlns:mml="mml" xmlns:xlink="xlink">%b</root>' % fragment)[0]
    except ParseError:
        return None
