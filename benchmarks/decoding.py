"""How often text is decoded rightly, in each encoding that users save."""

import random
from collections import Counter

from benchmarks.harness import print_table, real_data
from bibclust.errors import InputError
from bibclust.files import File, files_in

ENGLISH = "Smith,John Brown,Mary Lee,Ann Taylor,Paul Wilson,Kate Roy,Ben"
WESTERN = (
    "Müller,Jürgen Peña,José Lefèvre,François Åström,Börje Gonçalves,João Sørensen,Søren "
    "García,María Schäfer,Günther Côté,Hélène Núñez,Inés Weiß,Jörg Araújo,André"
)
NAMES = {
    "cp1252": WESTERN,
    "mac_roman": WESTERN,
    "cp1250": "Dvořák,Jiří Mazur,Łukasz Černý,Tomáš Kovačić,Željko Szűcs,Győző Dąbrowski,Paweł",
    "cp1251": "Иванов,Сергей Петрова,Анна Смирнов,Дмитрий Кузнецова,Ольга Лебедев,Юрий",
    "gb18030": "王,伟 李,娜 张,敏 刘,洋 陈,静 杨,建国 赵,丽华",
    "cp932": "佐藤,さくら 鈴木,一郎 高橋,ゆき 田中,健太 伊藤,まこと",
}


def rosters(names):
    """Of 3 to 300 people, of whom from 15% to all have one of the names."""
    chance = random.Random(0)
    for size in (3, 10, 40, 300):
        for share in (0.15, 0.5, 1) * 2:
            pools = [names] + [
                names if chance.random() < share else ENGLISH for _ in range(size - 1)
            ]
            people = (chance.choice(pool.split()).replace(",", ", ") for pool in pools)
            yield "group,name\n" + "".join(f'Physics,"{person}"\n' for person in people)


def real_exports():
    for path in sorted((real_data() / "exports").glob("*/*.*")):
        for file in files_in(path) if path.is_file() else ():
            if file.kind == "text" and not file.head.isascii():
                yield file.head


def outcomes(texts, encoding):
    """As right / refused / wrong. Letters that the encoding lacks are saved as "?"."""
    found = Counter()
    for text in texts:
        data = text.encode(encoding, "replace")
        if not data.isascii():
            try:
                found["right" if File("", data).text == data.decode(encoding) else "wrong"] += 1
            except InputError:
                found["refused"] += 1
    return " / ".join(str(found[outcome]) for outcome in ("right", "refused", "wrong"))


if __name__ == "__main__":
    exports = list(real_exports())
    every = [roster for names in dict.fromkeys(NAMES.values()) for roster in rosters(names)]
    rows = [[code, outcomes(every, code), outcomes(exports, code)] for code in ("utf-8", "utf-16")]
    for code, names in NAMES.items():
        latin = outcomes(exports, code) if code in ("cp1252", "mac_roman", "cp1250") else None
        rows.append([code, outcomes(rosters(names), code), latin])
    print_table("Right / refused / wrong", ["Saved as", "Invented rosters", "Real exports"], rows)
