"""Each sheet's answers, found without the solution notebook.

These tables also pin every task id to its meaning, because students' notebooks store
the ids: add entries, but never change or remove one.
"""
