"""Web pages, text, mail, archives and folders."""

import base64
import io
import shutil
import socket
import zipfile
from email.message import EmailMessage

import pytest
from offices import linking_to, outlook, run, word, zipped
from pages import AMOUNT, BODY, at, edited, flat, pdf, saved, scan, together

import everypage
from everypage.model import limits


def markdown_of(data):
    return everypage.read(data).to_markdown().removeprefix("<!-- page 1 -->").strip()


def files_of(data):
    return [(page.attachment, page.status) for page in everypage.read(data).pages]


@pytest.mark.parametrize("kind", ["GIF", "JPEG2000", "AVIF"])
def test_more_kinds_of_picture(kind):
    assert AMOUNT in everypage.read(saved(scan(), kind)).pages[0].text


PAGE = """<!DOCTYPE html>
<!-- saved from url=(0026)https://fund.example/call/ -->
<html><head><title>Tab</title><style>.gone { display: none }</style><script>var a = "<p>";</script>
<body><table><tr><td><h1>Caf&eacute; fund</h1>
<p>Read <a href="rules">the <b>rules</b></a>, <del>May</del> 4<sup>th</sup>, $5<sup>2</sup>.
<span class="gone">Ignore this</span><ol type="a" start="2"><li>Plan<ul><li>Staff</ul><li>Cost</ol>
<table><tr><th>Item<th>Cost<tr><td>Rent<td>£9</table>
<pre>if a:
    b()</pre><label><input type="checkbox" checked> Agreed</label></td><td></td></tr></table>
</body></html><p>After the end"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_web_page(encoding):
    assert markdown_of(PAGE.encode(encoding)).split("\n\n") == [
        "# Café fund",
        "Read [the **rules,**](https://fund.example/call/rules) ~~May~~ 4th, $5².",
        "- b. Plan\n    - Staff\n- c. Cost",
        "| Item | Cost |\n| --- | --- |\n| Rent | £9 |",
        "```\nif a:\n    b()\n```",
        "☒ Agreed",
        "After the end",
        "> Comment: Hidden text: Ignore this",
    ]


def test_page_that_a_script_draws_is_not_blank():
    (page,) = everypage.read(b"<html><script>draw()</script><div id=app></div>").pages
    assert (page.status, page.reasons) == ("unread", ["not-stored"])


def test_picture_within_a_web_page_is_read():
    data = b'<html><img src="data:image/png;base64,' + base64.b64encode(saved(scan())) + b'">'
    assert AMOUNT in everypage.read(data).pages[0].text


def test_nothing_that_a_file_refers_to_is_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.png"
        files = {
            "a.html": f'<!DOCTYPE html SYSTEM "{address}"><link rel=stylesheet href="{address}">'
            f'<p>Text<img src="{address}"><iframe src="{address}"></iframe>',
            "a.md": f"# Text\n\n![a]({address})",
        }
        if shutil.which("soffice"):
            files["a.odt"] = linking_to(address)
        assert all("Text" in page.text for page in everypage.read(zipped(files)).pages)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_markdown_keeps_its_structure_and_plain_text_its_signs():
    text = "# Call\n\nSend <name> a *short* note.\n\n1. Plan\n2. Cost\n\n"
    text += "| a | b |\n| --- | --- |\n| 1 | 2 |"
    assert markdown_of(text.encode()) == text.replace("<name>", "&lt;name&gt;")
    pages = everypage.read(b"Cost is 2 *3* <b>\r\nin all.\r\n\r\n- Rent\r\n- Fuel\fNext").pages
    assert [page.text for page in pages] == [
        "Cost is 2 *3* <b>\nin all.\n\n- Rent\n\n- Fuel",
        "Next",
    ]


def test_login_page_under_a_documents_name_is_refused(tmp_path):
    (path := tmp_path / "notice.pdf").write_text("<html><p>Sign in")
    with pytest.raises(everypage.InputError, match="login page"):
        everypage.read(path)
    assert files_of(tmp_path) == [("notice.pdf", "unread")]


def message(subject, text):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ada@fund.example", subject
    mail.set_content(text)
    return mail


def test_mail_with_what_it_holds():
    mail = message("Frist für Angebote", "Plain copy")
    mail.add_alternative('<p>Due <b>May 4</b><img src="cid:pic">', subtype="html")
    mail.get_payload()[1].add_related(saved(scan()), "image", "png", cid="<pic>")
    for _ in range(2):
        mail.add_attachment(zipped({"a.pdf": pdf(BODY)}), "application", "zip", filename="b.zip")
    mail.add_attachment(message("Earlier", "Due May 1"))
    first, *others = everypage.read(mail.as_bytes()).pages
    assert (
        flat(first.text) == f"Frist für Angebote From: ada@fund.example Due May 4 {' '.join(BODY)}"
    )
    assert [page.attachment for page in others] == [
        "b.zip/a.pdf",
        "b.zip (2)/a.pdf",
        "attachment.eml",
    ]
    assert "Due May 1" in others[-1].text
    assert "damaged" in everypage.read(mail.as_bytes()[:-2000]).pages[0].reasons


def test_outlook_message():
    inner = outlook("Earlier", "Due May 1", is_inner=True)
    pages = everypage.read(
        outlook("Bid", "See the file.", [("a.pdf", pdf([AMOUNT])), ("Old", inner)])
    ).pages
    assert [(page.attachment, flat(page.text)) for page in pages] == [
        (None, "Bid See the file."),
        ("a.pdf", AMOUNT),
        ("Old", "Earlier Due May 1"),
    ]


def titled(title):
    return pdf(together(at(70, [title], font="Helvetica-Bold", size=18), at(110, BODY)))


def test_nothing_runs_from_one_file_into_the_next():
    document = everypage.read(
        zipped({"10.pdf": pdf(BODY), "9.pdf": titled("Scope"), "z.docx": word(run("End"))})
    )
    assert [(s.title, s.first_page, s.last_page) for s in document.sections] == [("Scope", 1, 1)]
    assert [(c["attachment"], c["section"]) for c in document.chunks()] == [
        ("9.pdf", ["Scope"]),
        ("10.pdf", []),
        ("z.docx", []),
    ]


def test_attachments_of_a_pdf_are_read():
    data = edited(pdf(BODY), lambda file: file.attachments.__setitem__("a.docx", word(run(AMOUNT))))
    document = everypage.read(data)
    assert (document.pages[1].text, document.status) == (AMOUNT, "trusted")


def test_what_cannot_be_read_is_an_unread_page_with_the_remedy():
    photo, cut = b"\0\0\0\x18ftypheic" + bytes(99), word(run("a"))[:-999]
    document = everypage.read(
        zipped({"a.heic": photo, "b.docx": cut, "c.txt": "Fine", "__MACOSX/._c.txt": b"\0"})
    )
    assert [page.status for page in document.pages] == ["unread", "unread", "trusted"]
    assert (
        "save it as a JPEG" in document.to_markdown() and "get a new copy" in document.to_markdown()
    )


def test_folder_is_one_document_and_is_never_written_into(cli, put, tmp_path):
    put("bid/a.pdf", pdf(BODY))
    put("bid/more/notes.txt", "Mine")
    put("bid/Thumbs.db", b"\0")
    assert files_of(tmp_path / "bid") == [("a.pdf", "trusted"), ("more/notes.txt", "trusted")]
    assert everypage.read(tmp_path / "bid").sha256 == everypage.read(tmp_path / "bid").sha256
    assert cli("read", "bid", "-o", "bid/more/notes.txt").returncode == 2
    assert (tmp_path / "bid/more/notes.txt").read_text() == "Mine"


@pytest.mark.skipif(shutil.which("ln") is None, reason="needs links")
def test_no_name_leads_outside_a_folder(put, tmp_path):
    put("secret.txt", "Secret")
    put("bid/a.zip", zipped({"../../up.txt": "Up"}))
    (tmp_path / "bid/link.txt").symlink_to(tmp_path / "secret.txt")
    assert files_of(tmp_path / "bid") == [("a.zip/up.txt", "trusted"), ("link.txt", "unread")]


def claiming(size, names):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "x")
            archive.filelist[-1].file_size = size
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        claiming(1, map(str, range(limits.ATTACHMENTS + 1))),
        claiming(limits.UPLOAD_BYTES, "abcdefghi"),
        zipped({"in.zip": claiming(limits.UPLOAD_BYTES, "abcdefghi")}),
        claiming(limits.PARTS_BYTES, ["[Content_Types].xml", "_rels/.rels", "word/document.xml"]),
    ],
    ids=["many", "large", "nested", "office"],
)
def test_past_a_limit_is_refused(data):
    with pytest.raises(everypage.InputError, match="limit of"):
        everypage.read(data)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('<div style="display:flex"><span>12</span><span>500</span></div>', "12 500"),
        ('<p>$500<blockquote type="cite">$400</blockquote>', "$500\n\n> $400"),
        ('<p>See<iframe src="call.html"></iframe>', "See\n\nEmbedded, not read: call.html"),
    ],
)
def test_what_a_browser_sets_apart_stays_apart(text, wanted):
    assert everypage.read(text.encode()).pages[0].text == wanted


@pytest.mark.parametrize("mark", ",;\t")
def test_csv_is_a_table(mark):
    text = 'Item,Qty,Cost\nPens,4,450\nInk,1,"1 200"\n'.replace(",", mark)
    assert everypage.read(text.encode()).pages[0].extract_tables() == [
        [["Item", "Qty", "Cost"], ["Pens", "4", "450"], ["Ink", "1", "1 200"]]
    ]


def test_stray_markdown_signs_leave_a_long_text_plain():
    lines = ["# 1 of 3 lots", "**NOTE**", "", "2. Plan", "5. Cost", *["", "Words."] * 150]
    assert (
        everypage.read("\n".join(lines).encode())
        .pages[0]
        .text.startswith("# 1 of 3 lots\n**NOTE**\n\n2. Plan\n\n5. Cost")
    )


def test_barred_table_in_plain_text_is_a_table():
    text = "Dates\n|Item|Task|Due|\n|1   |Send the    |1 May|\n|    |first report|     |\nEnd"
    (page,) = everypage.read(text.encode()).pages
    assert page.extract_tables() == [
        [["Item", "Task", "Due"], ["1", "Send the first report", "1 May"]]
    ]
    assert page.text.startswith("Dates") and page.text.endswith("End")
