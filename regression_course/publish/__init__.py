"""Tools for authors and instructors. Only the command line imports them."""
