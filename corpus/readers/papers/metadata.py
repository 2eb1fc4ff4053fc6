"""What a PDF says about itself. It is often wrong, so it counts only where the page agrees."""

import html
import re
from dataclasses import dataclass

from corpus.readers.values import one_line

LONGEST_PACKET = 200_000
MOST_PACKETS = 50
ITEM = re.compile(r"<rdf:li\b[^<>]*>([^<]*)</rdf:li>")


@dataclass(frozen=True)
class Metadata:
    """A field may have several values, since the file and each of its figures have their own."""

    titles: list[str]
    authors: list[list[str]]
    keywords: list[list[str]]


def read_metadata(information: dict[str, str], content: bytes) -> Metadata:
    """From the information dictionary and from XMP, which is stored as plain text by design."""
    packets = [
        piece[:LONGEST_PACKET].partition(b"</x:xmpmeta>")[0].decode(errors="replace")
        for piece in content.split(b"<x:xmpmeta", MOST_PACKETS)[1:]
    ]

    def values(key: str, element: str) -> list[list[str]]:
        found = [[information.get(key, "")], *(_items(packet, element) for packet in packets)]
        return [items for each in found if (items := list(filter(None, map(_clean, each))))]

    titles = [title for each in values("Title", "dc:title") for title in each]
    return Metadata(titles, values("Author", "dc:creator"), values("Keywords", "dc:subject"))


def _items(packet: str, element: str) -> list[str]:
    return ITEM.findall(packet.partition(f"<{element}>")[2].partition(f"</{element}>")[0])


def _clean(value: str) -> str:
    """Some publishers escape twice."""
    return one_line(html.unescape(html.unescape(value)).encode(errors="ignore").decode())
