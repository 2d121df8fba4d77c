"""The survey site for a folder of clips: its settings, its plan, its files and a local pilot server."""
