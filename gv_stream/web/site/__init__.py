"""The web board: pages for readers, served live or written to a folder."""
