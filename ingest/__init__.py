"""From bibliographic exports to a corpus and its citation vectors."""
