"""A file that has lost part of its data is never trusted with less than it held."""

import base64
import io
import random
import struct
import zlib
from contextlib import suppress

import numpy as np
import pikepdf
import pytest
from pages import AMOUNT, BODY, edited, pdf, saved, scan, sentences
from PIL import Image, TiffImagePlugin

import everypage
from everypage.sources.damage import is_sound_jbig2

LONG = [f"{line} {random.Random(at).getrandbits(60)}" for at, line in enumerate(sentences(40))]


def refiltered(encode, *filters):
    def change(document):
        code = document.pages[0].Contents.read_bytes()
        document.pages[0].Contents.write(encode(code), filter=[pikepdf.Name(f) for f in filters])

    level = pikepdf.StreamDecodeLevel.none
    return edited(pdf(LONG), change, compress_streams=False, stream_decode_level=level)


FILES = {
    "plain": lambda: refiltered(bytes),
    "flate": lambda: refiltered(zlib.compress, "/FlateDecode"),
    "two filters": lambda: refiltered(
        lambda code: base64.a85encode(zlib.compress(code)) + b"~>", "/ASCII85Decode", "/FlateDecode"
    ),
    "fax in a PDF": lambda: saved(scan(LONG, 150).convert("1", dither=0), "PDF"),
    "JPEG in a PDF": lambda: saved(scan(LONG, 150), "PDF"),
    "fax": lambda: saved(scan(LONG, 150).convert("1", dither=0), "TIFF", compression="group4"),
    "LZW": lambda: saved(scan(LONG, 150), "TIFF", compression="tiff_lzw"),
    "JPEG": lambda: saved(scan(LONG, 150), "JPEG", optimize=True),
    "PNG": lambda: saved(scan(LONG, 150)),
}


@pytest.mark.parametrize("kind", FILES)
def test_zeroed_sector_changes_nothing_or_is_noticed(kind):
    sound = everypage.read(data := FILES[kind]())
    assert "damaged" not in sound.pages[0].reasons
    sectors = range(0, len(data) - 512, 256)
    for start in random.Random(kind).sample(sectors, min(6, len(sectors))):
        with suppress(everypage.InputError):
            (page,) = everypage.read(data[:start] + bytes(512) + data[start + 512 :]).pages
            is_noticed = "damaged" in page.reasons or page.status == "unread"
            assert is_noticed or page.text == sound.pages[0].text, start


def test_lost_picture_is_no_blank_page():
    lost = edited(pdf(scan()), lambda file: file.pages[0].Resources.__delitem__("/XObject"))
    assert everypage.read(lost).pages[0].reasons == ["damaged"]


def test_jbig2_segments_must_be_whole():
    body = random.Random(0).randbytes(2000)
    data = struct.pack(">IBBBI", 1, 38, 0, 1, len(body)) + body
    verdicts = map(is_sound_jbig2, (data, data[:-9], data[:900] + bytes(512) + data[1412:]))
    assert list(verdicts) == [True, False, False]


def test_thumbnail_is_no_page():
    with TiffImagePlugin.AppendingTiffWriter(data := io.BytesIO()) as tiff:
        for kind, image in enumerate([scan(), scan(dpi=10)]):
            image.save(tiff, "TIFF", tiffinfo={254: kind})
            tiff.newFrame()
        assert [page.status for page in everypage.read(data.getvalue()).pages] == ["trusted"]


def test_broken_exif_and_inverted_deep_grey_are_read():
    inverse = Image.fromarray((255 - np.asarray(scan()).astype(np.uint16)) * 257)
    for data in saved(scan(), exif=b"Exif\0\0nonsense"), saved(inverse, "TIFF", tiffinfo={262: 0}):
        document = everypage.read(data)
        assert (document.status, AMOUNT in document.pages[0].text) == ("trusted", True)


def test_bookmark_into_another_file_makes_no_section():
    def link(document):
        action = pikepdf.Dictionary(S=pikepdf.Name.GoToR, F="other.pdf", D=[0, pikepdf.Name.Fit])
        with document.open_outline() as outline:
            outline.root.append(pikepdf.OutlineItem(BODY[0], action=action))

    assert everypage.read(edited(pdf([BODY[0], "", *BODY[1:]]), link)).sections == []
