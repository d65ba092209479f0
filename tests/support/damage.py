"""Seeded damage to files and typed text."""

import io
import zipfile

SPLINTERS = [
    *(bytes([code]) for code in b"\"'{}[]()<>,;|:=#%@\\/&^*+!$~.\t\n\r\0\x1e\x1f\xff 0-"),
    *(b"\nER\n", b"\nTY  - ", b"\n.I 1\n", b"null", b"NA", b"9" * 30, b"@string{", b"1E+999"),
    *(b"[" * 2000, b"{" * 2000, b"<a>" * 2000, b" " * 2000, b"a," * 500, b"\\ud800", b"&#0;"),
    *(text.encode() for text in ["北\u2028ß", "İ\u0301", "²٣", "\xa0", "\ufeff", "👩‍🔬"]),
]


def nicked(data, chance, start=0, end=None):
    """With one short stretch between `start` and `end` removed, replaced or added."""
    end = len(data) if end is None else end
    at = chance.randrange(start, max(end, start + 1))
    rest = min(at + chance.choice([0, 1, 8]), end)
    return data[:at] + chance.choice([b"", *chance.sample(SPLINTERS, 3)]) + data[rest:]


def garbled(data, chance):
    """With several nicks, and long stretches lost or copied from elsewhere."""
    for _ in range(chance.randint(1, 4)):
        at, moved = chance.randrange(len(data) + 1), data[chance.randrange(len(data) + 1) :]
        spliced = (
            data[:at] + moved[: chance.choice([0, 3, 200])] + data[at + chance.randrange(300) :]
        )
        data = spliced if chance.random() < 0.3 else nicked(data, chance)
    return data


def garbled_inside(archive, chance):
    """A sound zip file, such as a workbook, with one of its sheets or texts garbled."""
    source, data = zipfile.ZipFile(io.BytesIO(archive)), io.BytesIO()
    chosen = chance.choice([name for name in source.namelist() if "/sh" in name])
    with zipfile.ZipFile(data, "w") as copy:
        for name in source.namelist():
            copy.writestr(
                name, garbled(source.read(name), chance) if name == chosen else source.read(name)
            )
    return data.getvalue()


def flipped(data, chance):
    """With a few bytes changed, and all offsets kept."""
    changed = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        changed[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(changed)


def mistyped(samples, chance):
    text = chance.choice(samples).encode()
    return chance.choice([nicked, garbled])(text, chance).decode(errors="ignore")
