"""`read_table`: file -> cells -> structure -> typed columns -> report."""

from regression_course.tables.reader import read_table

__all__ = ["read_table"]
