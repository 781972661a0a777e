"""A student's copy of the course: writing, updating, migrating and opening it."""
