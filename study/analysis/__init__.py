"""From ratings files to a report. Everything but `options` needs the `analysis` extra."""
