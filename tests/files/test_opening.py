import gzip
import io
import zipfile

import pytest

from bibclust.errors import InputError, LimitError
from bibclust.files import File, files_in, limits, xml_root


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def unpacked(tmp_path):
    def contents(data):
        (tmp_path / "in").write_bytes(data)
        return {file.name: file.data for file in files_in(tmp_path / "in")}

    return contents


def test_archives_nest(unpacked):
    data = zipped(b=zipped(c=gzip.compress(b"deep")), a=b"top")
    assert unpacked(data) == {"in/a": b"top", "in/b/c": b"deep"}
    with pytest.raises(LimitError, match="levels deep"):
        unpacked(gzip.compress(data))


def test_what_unpacks_too_far_is_refused(unpacked, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 1000)
    varied = bytes(range(256)) * 10
    assert unpacked(gzip.compress(varied)) == {"in": varied}
    blank = b" " * 10**6
    for data in gzip.compress(blank), zipped(a=blank), zipped(a=gzip.compress(blank)):
        with pytest.raises(LimitError, match="in unpacks to more than the limit"):
            unpacked(data)


def test_a_file_past_the_limit_is_refused(unpacked, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(LimitError, match="larger than the limit"):
        unpacked(b"x" * 11)


@pytest.mark.parametrize(
    "data", [gzip.compress(b"text")[:-6], zipped(a=b"text")[:-6]], ids=["gzip", "zip"]
)
def test_a_cut_archive_is_refused(data, unpacked):
    with pytest.raises(InputError, match="in cannot be unpacked"):
        unpacked(data)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,title\n1,凑饱阔侈凑饱阔侈凑饱阔侈\n2,Ødegård ™ ½\n", "utf-8"),
        ("group,name\nA,Børge Åström\nB,François Peña\n", "cp1252"),
        ("id,title\n1,Лишайники на старых стенах северных городов\n", "cp1251"),
        ("id,title\n1,北海\n", "utf-16"),
        ("group,name\nA,Jürgen Müller\nB,Hélène Lefèvre\nB,José García\n", "mac_roman"),
        ("id,title\n1,古い壁の地衣類についての研究\n", "cp932"),
        ("id,title\n" + "1,Lichens on dry walls\n" * 20_000 + "2,Müller on moss\n", "cp1252"),
        ("AU   MÜLLER, J\n   ROY, B; (1) [2] {3} ==> $$$ §§§ \u200b\n", "utf-8"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_encodings(text, encoding):
    assert File("t", text.replace("\n", "\r\n").encode(encoding)).text == text


def test_line_ends_may_be_mixed_and_the_last_letter_cut():
    assert File("t", "ü\rb\r\nc\r\r\nd\ne\n北".encode()[:-1]).text == "ü\nb\nc\nd\ne\n\ufffd"


def test_xml_may_abbreviate_but_not_swell_or_fetch():
    def root(declarations, body="&a;"):
        return xml_root(File("t.xml", f"<!DOCTYPE r [{declarations}]><r>{body}</r>".encode()))

    assert root('<!ENTITY a "http://example.org/ns#">').text == "http://example.org/ns#"
    for declarations in '<!ENTITY b "x"><!ENTITY a "&b;&b;">', '<!ENTITY a SYSTEM "other.xml">':
        with pytest.raises(InputError, match="declares XML entities"):
            root(declarations)
    with pytest.raises(LimitError, match="levels deep"):
        root("", "<a>" * 300 + "</a>" * 300)
