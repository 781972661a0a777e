"""Notebook cells as HTML, for the decks, the site and the book."""
