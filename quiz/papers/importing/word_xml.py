"""The XML parts of a .docx. The body is streamed, since its tree takes ten times the memory of its text."""

import posixpath
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from .limits import MAX_XML_NODES_AT_ONCE, check_bulk
from .package import chunks, node_count

_NAMESPACES = {
    "w": "wordprocessingml/2006/main",
    "wp": "drawingml/2006/wordprocessingDrawing",
    "m": "officeDocument/2006/math",
    "mc": "markup-compatibility/2006",
    "r": "officeDocument/2006/relationships",
}


@cache
def qn(name: str) -> str:
    prefix, tag = name.split(":")
    return f"{{http://schemas.openxmlformats.org/{_NAMESPACES[prefix]}}}{tag}"


def value(element: Element | None, name: str) -> str | None:
    child = None if element is None else element.find(qn(name))
    return None if child is None else child.get(qn("w:val"), "")


class WordParts:
    def __init__(self, package: ZipFile) -> None:
        self.package = package
        # Some tools write a part's name with backslashes, and its case does not count.
        self._names = {name.replace("\\", "/").lower(): name for name in package.namelist()}
        self._document = self._relations("")["officeDocument"]
        self._related = self._relations(self._document)

    def tree(self, relation: str) -> Element | None:
        """A small part, such as "styles"."""
        return self._parsed(self._related[relation]) if relation in self._related else None

    def name_of(self, relation_id: str) -> str:
        return self._names[self._related[relation_id]]

    def blocks(self) -> Iterator[Element]:
        """The children of the body, each of which is gone once the next is asked for."""
        parser = etree.XMLPullParser(["start"], tag=qn("w:body"), resolve_entities=False)
        body, held = None, 0
        for chunk in chunks(self.package, self._names[self._document]):
            held += node_count(chunk)
            check_bulk(held, MAX_XML_NODES_AT_ONCE)
            parser.feed(chunk)
            body = next((element for _event, element in parser.read_events()), body)
            # The last child may still be open.
            while body is not None and body[0:1] and body[0].getnext() is not None:
                yield body[0]
                body[0].clear()
                del body[0]
                held = 0
        parser.close()
        if body is None:
            raise ValueError("the document has no body")
        yield from body

    def _parsed(self, path: str) -> Element:
        xml = self.package.read(self._names[path])
        check_bulk(node_count(xml), MAX_XML_NODES_AT_ONCE // 2)
        return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))

    def _relations(self, source: str) -> dict[str, str]:
        """The path of each related part, by the relation's id and by its type."""
        folder, name = posixpath.split(source)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for relation in self._parsed(listing) if listing in self._names else ():
            target = posixpath.join("/", folder, unquote(relation.get("Target", "")))
            if (path := posixpath.normpath(target).lstrip("/").lower()) in self._names:
                found[relation.get("Id", "")] = found[relation.get("Type", "").rpartition("/")[2]] = path
        return found
