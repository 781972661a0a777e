"""`course book`: the course as an A4 PDF."""
