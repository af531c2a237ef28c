"""Builds the Word files, archives and messages that the tests read."""

import io
import struct
import zipfile

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
FREE, END, FAT = -1, -2, -3


def stored(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(*blocks, numbering="", **notes):
    """Each block is XML, or a paragraph's. `notes` gives the XML of footnotes and the like."""
    document = docx.Document()
    for block in blocks:
        block = block if block.startswith(("<w:tbl>", "<w:sdt>")) else f"<w:p>{block}</w:p>"
        document.element.body[-1].addprevious(parse_xml(f"<w:x {NAMESPACES}>{block}</w:x>")[0])
    document.part.numbering_part.element.extend(parse_xml(f"<w:x {NAMESPACES}>{numbering}</w:x>"))
    for name, content in notes.items():
        blob = f"<w:{name} {NAMESPACES}>{content}</w:{name}>".encode()
        document.part.relate_to(
            Part(PackURI(f"/word/{name}.xml"), "text/xml", blob), RELATION + name
        )
    return stored(document)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def linking_to(address):
    """An OpenDocument text whose picture lies elsewhere. LibreOffice would fetch that."""
    kind, space = "application/vnd.oasis.opendocument.text", "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(
        f'xmlns:{name}="{space}:{name}:1.0"' for name in ("office", "text", "drawing", "manifest")
    )
    image = f'<drawing:image xmlns:x="http://www.w3.org/1999/xlink" x:href="{address}"/>'
    text = f"<office:text><text:p>Text<drawing:frame>{image}</drawing:frame></text:p></office:text>"
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{own}"/>'
        for path, own in (("/", kind), ("content.xml", "text/xml"))
    )
    body = f"<office:body>{text}</office:body>"
    return zipped(
        {
            "mimetype": kind,
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}>{entries}</manifest:manifest>",
        }
    )


def outlook(subject, body, files=(), is_inner=False):
    """A file is a name and bytes, or a name and another message with `is_inner`."""

    def storage(head, texts, binaries=()):
        values = {key << 16 | 0x1F: text.encode("utf-16-le") for key, text in texts.items()}
        values |= {key << 16 | 0x102: data for key, data in binaries}
        listing = b"".join(struct.pack("<3I4x", tag, 6, len(v)) for tag, v in values.items())
        streams = {f"__substg1.0_{tag:08X}": value for tag, value in values.items()}
        return streams | {"__properties_version1.0": bytes(head) + listing}

    tree = storage(24 if is_inner else 32, {0x37: subject, 0x1000: body})
    for at, (name, content) in enumerate(files):
        is_file = isinstance(content, bytes)
        own = storage(8, {0x3707: name}, [(0x3701, content)] * is_file)
        tree[f"__attach_version1.0_#{at:08X}"] = (
            own if is_file else own | {"__substg1.0_3701000D": content}
        )
    return tree if is_inner else _compound(tree)


def _compound(tree):
    """A compound file whose streams are all under 4096 bytes."""
    entries, small, links = [], bytearray(), []

    def add(name, thing, kind):
        at, start = len(entries), len(links)
        entries.append([name, kind, FREE, FREE, start, 0])
        if isinstance(thing, bytes):
            entries[at][5], count = len(thing), -(-len(thing) // 64)
            small.extend(thing.ljust(count * 64, b"\0"))
            links.extend([*range(start + 1, start + count), END][:count])
            return at
        for key, inner in thing.items():
            child = add(key, inner, 2 if isinstance(inner, bytes) else 1)
            entries[child][2], entries[at][3] = entries[at][3], child
        return at

    add("Root Entry", tree, 5)
    entries[0][4:] = 0, len(small)
    listing = b"".join(
        struct.pack(
            "<64sHBB3i36xiQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, FREE, *rest
        )
        for name, kind, *rest in entries
    )
    body, table, starts = b"", [], []
    for part in small, struct.pack(f"<{len(links)}i", *links), listing:
        starts.append(len(table))
        body += part.ljust(-(-len(part) // 512) * 512, b"\0")
        table += [*range(len(table) + 1, len(body) // 512), END]
    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x9i",
        62,
        3,
        0xFFFE,
        9,
        6,
        1,
        starts[2],
        0,
        4096,
        starts[1],
        starts[2] - starts[1],
        END,
        0,
        len(table),
    )
    return (
        head.ljust(512, b"\xff")
        + body
        + struct.pack(f"<{len(table) + 1}i", *table, FAT).ljust(512, b"\xff")
    )
