"""XML from a user's file, read without outside resources or entities that could swell."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, XMLPullParser, fromstring

from bibclust.errors import InputError, LimitError
from bibclust.files import limits
from bibclust.files.file import File

# Ontology editors abbreviate namespaces by entities. Those are short and refer to no others.
_UNSAFE_ENTITY = re.compile(r"""<!ENTITY(?!\s+[\w.-]+\s+("[^"&%<]{0,200}"|'[^'&%<]{0,200}')\s*>)""")
_BLOCK = 2**20  # characters, parsed before the depth is looked at
# The root of a document may have declared these prefixes.
_ROOT = b'<root xmlns:mml="mml" xmlns:xlink="xlink">'


def xml_root(file: File) -> Element:
    """The whole document."""
    text = file.text.lstrip()
    if _UNSAFE_ENTITY.search(text):
        raise InputError(
            f"{file.name} declares XML entities that refer to other entities or files. "
            "Save it without them."
        )
    parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
    depth, element = 0, Element("empty")
    try:
        for start in range(0, len(text), _BLOCK):
            parser.feed(text[start : start + _BLOCK])
            for event, *held in parser.read_events():
                depth += 1 if event == "start" else -1
                _check_depth(file.name, depth)
                if depth == 1 and event == "start" and isinstance(held[0], Element):
                    element = held[0]
        parser.close()
    except ParseError as error:
        raise InputError(f"{file.name} is not well-formed XML ({error}). Save it again.") from None
    return element


def xml_elements(file: File, tag: str) -> Iterator[tuple[int, Element, bool]]:
    """Each element whose name fits the pattern `tag`, after its line and with whether it is whole.

    Each is parsed by itself, so a fault costs only the rest of one element. That also keeps the
    document type out of the parser's sight, and with it any entity.
    """
    text = file.utf8
    starts = list(re.finditer(rb"<(%b)[\s>]" % tag.encode(), text))
    line, start = 1, 0
    if re.search(rb"</(%b)>" % tag.encode(), text[: starts[0].start() if starts else None]):
        yield line, Element("empty"), False
    for found, limit in zip(starts, [*(s.start() for s in starts[1:]), len(text)], strict=False):
        line += text.count(b"\n", start, found.start())
        start, closing = found.start(), b"</%b>" % found[1]
        end = text.rfind(closing, start, limit)
        fragment = _ROOT + text[start : end + len(closing) if end >= 0 else limit]
        limits.check_field(f"{file.name}, line {line}", len(fragment))
        if len(fragment) > _BLOCK:
            closed = 2 * fragment.count(b"</") + fragment.count(b"/>")
            _check_depth(f"{file.name}, line {line},", fragment.count(b"<") - closed)
        try:
            element, is_whole = fromstring(fragment + b"</root>")[0], True
        except ParseError:
            element, is_whole = _up_to_the_fault(fragment), False
        yield line, element, is_whole


def _check_depth(place: str, depth: int) -> None:
    if depth > limits.XML_DEPTH:
        raise LimitError(
            f"{place} nests XML more than {limits.XML_DEPTH} levels deep. Export it again."
        )


def _up_to_the_fault(fragment: bytes) -> Element:
    parser: XMLPullParser[Element] = XMLPullParser(["start"])
    parser.feed(fragment)  # keeps the fault for later, as the last of the events
    root = next(parser.read_events())[-1]
    return root[0] if isinstance(root, Element) and len(root) else Element("empty")
