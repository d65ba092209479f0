"""The collection at a glance: its years, and its leading papers, venues and keywords."""
