import runpy
from pathlib import Path


def test_the_reference_is_what_the_declarations_give():
    script = runpy.run_path(Path(__file__).parents[1] / "docs" / "write_reference.py")
    assert script["PAGE"].read_text(encoding="utf-8") == script["text"](), "Write it again."
