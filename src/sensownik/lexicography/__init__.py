"""Senses across a text or a corpus: corrections, concordances, words worth teaching, and entries."""
