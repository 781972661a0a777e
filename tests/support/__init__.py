"""Fixtures, reference calculations and sample files that several tests share."""
