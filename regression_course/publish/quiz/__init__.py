"""`course quiz`: variants of an assignment, for Moodle and for paper."""
