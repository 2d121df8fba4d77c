"""The files that show an analysis: the page, its plots, tables, R script and archive."""
