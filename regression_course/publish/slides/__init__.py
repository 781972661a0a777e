"""`course slides`: one offline reveal.js deck for each notebook."""
