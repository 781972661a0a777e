"""The hub's modules.

They are a package because their directory is on each student's PYTHONPATH, where a
top-level `settings` would shadow the student's own module of that name.
"""
