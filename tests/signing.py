"""Signs a PDF as a signing program would, with a certificate made on the spot."""

import re
from datetime import UTC, datetime, timedelta

import pikepdf
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs7
from pages import edited

ROOM_BYTES = 4096  # for the signature
WIDE = 10**9  # stands in the byte range until the offsets are known


def signed(data):
    def add_field(document):
        signature = pikepdf.Dictionary(
            Type=pikepdf.Name.Sig,
            Filter=pikepdf.Name("/Adobe.PPKLite"),
            SubFilter=pikepdf.Name("/adbe.pkcs7.detached"),
            ByteRange=[0, WIDE, WIDE, WIDE],
            Contents=pikepdf.String(bytes(ROOM_BYTES)),
        )
        field = document.make_indirect(
            pikepdf.Dictionary(
                FT=pikepdf.Name.Sig,
                Subtype=pikepdf.Name.Widget,
                T="Signature",
                Rect=[0, 0, 0, 0],
                V=document.make_indirect(signature),
            )
        )
        document.pages[0].obj.Annots = [field]
        document.Root.AcroForm = pikepdf.Dictionary(SigFlags=3, Fields=[field])

    data = edited(data, add_field)
    start, end = re.search(rb"<0{%d}>" % (2 * ROOM_BYTES), data).span()
    blank = b"0 %d %d %d" % (WIDE, WIDE, WIDE)
    data = data.replace(blank, (b"0 %d %d %d" % (start, end, len(data) - end)).ljust(len(blank)))
    signature = _signature_of(data[:start] + data[end:]).ljust(ROOM_BYTES, b"\0")
    return data[:start] + f"<{signature.hex()}>".encode() + data[end:]


def _signature_of(data):
    key, now = rsa.generate_private_key(65537, 2048), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "A Signer")])
    span = now - timedelta(days=1), now + timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *span)
    builder = pkcs7.PKCS7SignatureBuilder(data).add_signer(
        certificate.sign(key, hashes.SHA256()), key, hashes.SHA256()
    )
    options = [pkcs7.PKCS7Options.DetachedSignature, pkcs7.PKCS7Options.Binary]
    return builder.sign(serialization.Encoding.DER, options)
