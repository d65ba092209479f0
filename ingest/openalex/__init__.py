"""OpenAlex as a source of records: its web service, and its snapshot."""
