from benchmarks.page import renewed

OUTPUT = """
Title

| Job | Size | s | GB |
| --- | --- | --- | --- |
| run | 1 | 5 | 0.5 |
| run | 2 | 6 | 0.6 |
| add | 1 | 7 | 0.7 |
"""
TABLE = "| Job | Size | GB |\n| --- | --- | --- |\n| {} | 2 | {} |\n"


def page(job, ours, theirs):
    first, second = TABLE.format(job, ours), TABLE.format(job, theirs)
    return f"By `benchmarks.ours`:\n\n{first}\nBy `benchmarks.theirs`:\n\n{second}"


def test_only_the_rows_and_columns_shown_under_its_name_are_renewed():
    assert renewed(page("run", 9, 9), "ours", OUTPUT) == (page("run", 0.6, 9), [])


def test_a_table_that_is_no_longer_printed_is_kept_and_reported():
    before = page("map", 9, 9)
    assert renewed(before, "ours", OUTPUT) == (before, ["Job | Size | GB"])
