"""The labelling page and its JSON API: a thin front on a project."""
