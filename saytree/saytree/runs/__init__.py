"""Runs on disk: the journal, and what is read back from it."""
