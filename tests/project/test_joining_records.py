import bibclust
from support.tables import two_topics

TITLE = "Tidal memory in the salt marshes of the north"


def test_a_later_file_joins_two_records_and_the_others_keep_their_clusters(tmp_path):
    files = {
        "halves.csv": f'doi,title,authors,year\n10.1234/a,,,\n,{TITLE},"Quill, Ada",2011\n',
        "whole.csv": f'doi,title,authors,year\n10.1234/a,{TITLE},"Quill, Ada",2011\n',
        "last.csv": "id,title,references\nlast,Dunes,10.1234/a\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    def clusters():
        keys = project.corpus.records["key"]
        return dict(zip(keys, project.tree.primary(0, len(keys)), strict=True))

    project = bibclust.run(tmp_path / "halves.csv", tmp_path / "study")
    project.add(two_topics(tmp_path / "topics.csv"))
    before = clusters()
    addition = project.add([tmp_path / "whole.csv", tmp_path / "last.csv"])
    after = clusters()
    assert (addition.new_records, len(after)) == (1, len(before))
    others = {key: cluster for key, cluster in before.items() if key[0] in "gs"}
    assert len(set(others.values())) > 1
    assert others.items() <= after.items()
