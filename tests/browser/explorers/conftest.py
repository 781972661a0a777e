from support.explorers import open_explorer  # noqa: F401 (a fixture)
