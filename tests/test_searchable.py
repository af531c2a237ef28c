import io
import subprocess

import cv2
import numpy as np
import pikepdf
import pypdfium2
import pytest
from conftest import needs
from pages import AMOUNT, BODY, LETTER, edited, flat, pdf, picture, saved, scan, together
from PIL import Image, ImageChops
from test_engines import RUSSIAN, printed
from test_routing import hidden, whole

import everypage

pytestmark = needs("pdftotext")


STALE = [line.replace("48,250", "77,777") for line in BODY]


def searchable(cli, put, data, *options):
    done = cli("read", put("in.pdf", data), "--format", "pdf", *options)
    assert done.returncode in (0, 3), done.errors
    return done.stdout


def poppler_text(data, *options):
    return flat(
        subprocess.run(
            ["pdftotext", *options, "-", "-"], input=data, capture_output=True, check=True
        ).stdout.decode()
    )


@pytest.mark.parametrize("degrees", [0, 90, 180, 5])
def test_searchable_pdf_looks_the_same_and_is_found_on_the_ink(cli, put, degrees):
    original = pdf(
        scan().rotate(degrees, Image.Resampling.BICUBIC, expand=degrees > 45, fillcolor=255)
    )
    original = edited(
        original,
        lambda document: document.pages[0].rotate(90, relative=False) if degrees == 180 else None,
    )
    result = searchable(cli, put, original)
    assert ImageChops.difference(picture(original), picture(result)).getbbox() is None
    assert len(result) - len(original) < 10_000
    assert (AMOUNT if degrees != 5 else "$48,250") in poppler_text(result)
    with pypdfium2.PdfDocument(result) as document:
        page = document[0]
        page.set_rotation(0)
        text = page.get_textpage()
        index, _ = text.search("$48,250").get_next()
        left, bottom, right, top = text.get_charbox(index + 1)
        assert (
            page.render()
            .to_pil()
            .convert("L")
            .crop((left - 1, page.get_height() - top, right + 1, page.get_height() - bottom))
            .getextrema()[0]
            < 160
        )


def test_wrong_layer_is_replaced_and_a_second_run_adds_nothing(cli, put):
    once = searchable(cli, put, pdf(together(whole(scan()), hidden(STALE)), BODY))
    assert "77,777" not in poppler_text(once)
    assert poppler_text(once).count(AMOUNT) == 2
    twice = searchable(cli, put, once)
    assert poppler_text(twice) == poppler_text(once)
    assert len(twice) < len(once) + 200


@pytest.mark.parametrize(("format", "mode"), [("JPEG", "RGB"), ("PNG", "L"), ("TIFF", "1")])
def test_searchable_pdf_from_an_image(cli, put, format, mode):
    (exif := Image.Exif())[0x0112] = 6
    image = scan().transpose(Image.Transpose.ROTATE_90).convert(mode, dither=Image.Dither.NONE)
    result = searchable(cli, put, saved(image, format, exif=exif))
    assert AMOUNT in poppler_text(result)
    (page,) = everypage.read(result).pages
    assert (AMOUNT in page.text, page.rotation) == (True, 0)
    assert picture(result).getpixel((5, 5)) > 200


def test_encryption_is_kept_unless_asked(cli, put):
    locked = edited(pdf(scan()), id, encryption=pikepdf.Encryption(user="pw", owner="own"))
    kept = searchable(cli, put, locked, "--password", "pw")
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(kept))
    assert AMOUNT in poppler_text(kept, "-upw", "pw")
    assert AMOUNT in poppler_text(searchable(cli, put, locked, "--password", "pw", "--decrypt"))


def test_signature_is_not_broken_unless_asked(cli, put, tmp_path):
    def sign(document):
        signature = pikepdf.Dictionary(
            FT=pikepdf.Name.Sig,
            V=document.make_indirect(pikepdf.Dictionary(ByteRange=[0, 1, 2, 3])),
        )
        document.Root.AcroForm = pikepdf.Dictionary(SigFlags=3, Fields=[signature])

    signed = edited(pdf(scan()), sign)
    refused = cli("read", put("signed.pdf", signed), "-o", "out.pdf")
    assert (refused.returncode, "--break-signature" in refused.errors) == (1, True)
    assert not (tmp_path / "out.pdf").exists()
    assert AMOUNT in poppler_text(searchable(cli, put, signed, "--break-signature"))


def test_input_is_not_overwritten_unless_asked(cli, put):
    path = put("a.pdf", data := pdf(scan()))
    assert cli("read", path, "-o", "./a.pdf").returncode == 2
    assert path.read_bytes() == data
    assert cli("read", path, "-o", "a.pdf", "--overwrite").returncode == 0
    assert AMOUNT in poppler_text(path.read_bytes())


def test_text_that_nothing_contradicts_stays(cli, put):
    def extras(canvas):
        text = canvas.beginText(72, 200)
        text.setTextRenderMode(3)
        text.textLine("Transcribed from the margin")
        canvas.drawText(text)
        canvas.drawString(72, 5, "Docket 4471")

    def crop(document):
        document.pages[0].CropBox = [0, 30, *LETTER]

    data = edited(pdf(together(whole(scan()), hidden(STALE), extras)), crop)
    text = poppler_text(searchable(cli, put, data))
    assert all(part in text for part in (AMOUNT, "Transcribed from the margin", "Docket 4471"))
    assert "77,777" not in text


def test_layer_in_a_script_that_the_engine_lacks_stays(cli, put):
    first = put("a.png", printed(RUSSIAN, "DejaVu Sans"))
    layered = cli("read", first, "--format", "pdf", "--ocr-lang", "rus").stdout
    assert RUSSIAN[0] in poppler_text(layered)
    assert poppler_text(searchable(cli, put, layered)) == poppler_text(layered)


def test_tags_follow_their_text_and_a_layer_that_is_off_stays(cli, put):
    def tag(document):
        page = document.pages[0]
        layer = document.make_indirect(pikepdf.Dictionary(Type=pikepdf.Name.OCG, Name="Draft"))
        document.Root.OCProperties = {"/OCGs": [layer], "/D": {"/OFF": [layer]}}
        page.Resources.Properties = {"/Off": layer}
        code = page.Contents.read_bytes()
        start = code.rindex(b"BT", 0, code.index(b"3 Tr"))
        draft = b"/OC /Off BDC BT /F1 11 Tf 72 702 Td (Draft wording) Tj ET EMC "
        page.Contents.write(code[:start] + draft + b"/P <</MCID 0>> BDC " + code[start:] + b" EMC")
        root = document.Root.StructTreeRoot = document.make_indirect(
            {"/Type": pikepdf.Name.StructTreeRoot}
        )
        facts = {"/S": pikepdf.Name.P, "/P": root, "/Pg": page.obj, "/K": 0}
        root.K = document.make_indirect(pikepdf.Dictionary(facts))
        root.ParentTree, page.StructParents = {"/Nums": [0, [root.K]]}, 0
        document.Root.MarkInfo = {"/Marked": True}

    result = searchable(cli, put, edited(pdf(together(whole(scan()), hidden(STALE))), tag))
    tagged = subprocess.run(["pdfinfo", "-struct-text", put("b.pdf", result)], capture_output=True)
    assert (b"$48,250" in tagged.stdout, b"77,777" in tagged.stdout) == (True, False)
    with pikepdf.open(io.BytesIO(result)) as document:
        code = pikepdf.unparse_content_stream(pikepdf.parse_content_stream(document.pages[0]))
    assert b"Td\n(Draft wording) Tj" in code


def test_corrected_amount_replaces_the_typed_one_and_looks_the_same(tmp_path):
    document = everypage.read(data := pdf(BODY))
    words = document.pages[0].words
    place = [word.text for word in words].index("$48,250")
    words[place] = words[place]._replace(text="$49,000", source="human")
    words[0] = words[0]._replace(text="תקציב", source="human")
    document.save(path := tmp_path / "a.pdf", original=data)
    with pypdfium2.PdfDocument(result := path.read_bytes()) as other:
        for text in poppler_text(result), flat(other[0].get_textpage().get_text_range()):
            assert (AMOUNT.replace("48,250", "49,000") in text, "48,250" in text) == (True, False)
            assert "תקציב" in text
    assert ImageChops.difference(picture(data), picture(result)).getbbox() is None


def test_portfolio_files_get_their_layers(cli, put):
    def gather(document):
        document.Root.Collection = pikepdf.Dictionary()
        document.attachments["a.pdf"], document.attachments["b.png"] = pdf(scan()), saved(scan())

    result = searchable(cli, put, edited(pdf(["Cover"]), gather))
    with pikepdf.open(io.BytesIO(result)) as document:
        files = {name: each.get_file().read_bytes() for name, each in document.attachments.items()}
    assert files["b.png"] == saved(scan())
    assert all(AMOUNT in poppler_text(files[name]) for name in ("a.pdf", "b.png.pdf"))


@pytest.mark.parametrize("kind", ["grey", "colour", "inks"])
def test_pixels_are_kept_without_loss(cli, put, kind):
    deep = np.asarray(scan(dpi=100)).astype(np.uint16) * 256 + 7
    samples = {"grey": deep, "colour": np.dstack([deep, deep + 1, deep + 2])}.get(kind)
    if samples is None:
        data, wanted = saved(inks := scan().convert("CMYK"), "TIFF"), inks.tobytes()
    else:
        data = cv2.imencode(".png", np.atleast_3d(samples)[..., ::-1])[1].tobytes()
        wanted = samples.astype(">u2").tobytes()
    with pikepdf.open(io.BytesIO(searchable(cli, put, data))) as document:
        assert document.pages[0].Resources.XObject.Scan.read_bytes() == wanted
