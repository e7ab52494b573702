"""Streaming XML that loads no DTD and no external entity."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from sensownik.errors import SensownikError

NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
"""The characters that no XML document can hold."""


def xml_text(text: str) -> str:
    return NOT_XML.sub("\ufffd", text)


def parse_events(blocks: Iterable[bytes], name: str, **options: Any) -> Iterator[tuple[str, Any]]:
    """The (event, element) pairs of lxml's pull parser. `options` are that parser's."""
    parser = etree.XMLPullParser(resolve_entities="internal", no_network=True, **options)
    try:
        for block in blocks:
            parser.feed(block)
            yield from parser.read_events()
        parser.close()
        yield from parser.read_events()
    except etree.XMLSyntaxError as error:
        raise SensownikError(
            f"{name}, line {error.lineno}: the XML is not well-formed ({error.msg}). "
            "Mend it there, or export the file again."
        ) from error
