"""Measures a Word or Excel file before anything parses it: a small zip can unpack to gigabytes of objects."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from . import limits

_MOST_PARTS = 10_000
_CHUNK_BYTES = 64 * 1024
# Never opened by the readers.
_MEDIA = re.compile(r"(?i)/(?:media|embeddings|fonts|printerSettings)/|\.(?:png|jpe?g|gif|[ew]mf|bin)$")
# A paragraph, a row or a shared string. The readers let go of each before they take the next.
_LINE = re.compile(rb"<(?:\w{1,20}:)?(?:p|row|si)[\s/>]")


def check_package(package: ZipFile) -> None:
    members = package.infolist()
    limits.check_bulk(len(members), _MOST_PARTS)
    limits.check_unzipped_size(sum(member.file_size for member in members))
    parts = [member for member in members if not _MEDIA.search(member.filename)]
    limits.check_bulk(sum(part.file_size for part in parts), limits.MAX_XML_BYTES)
    nodes = lines = 0
    for part in parts:
        held = 0
        for chunk in chunks(package, part.filename):
            new_nodes, new_lines = node_count(chunk), len(_LINE.findall(chunk))
            nodes, lines = nodes + new_nodes, lines + new_lines
            held = new_nodes if new_lines else held + new_nodes
            limits.check_bulk(nodes, limits.MAX_XML_NODES)
            limits.check_bulk(lines, limits.MAX_XML_LINES)
            limits.check_bulk(held, limits.MAX_XML_NODES_AT_ONCE)


def chunks(package: ZipFile, name: str) -> Iterator[bytes]:
    with package.open(name) as part:
        while chunk := part.read(_CHUNK_BYTES):
            yield chunk


def node_count(xml: bytes) -> int:
    """About how many tags and attributes there are."""
    return xml.count(b"<") + xml.count(b'="') + xml.count(b"='")
