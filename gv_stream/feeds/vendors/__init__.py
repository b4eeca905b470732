"""From the files of data vendors to records. `importer.import_folder` is the way in."""

# Each is a module here, with `list_matches` and `NEEDS`. Only the one in use is loaded.
FORMATS = ("wyscout", "statsbomb", "opta", "statsperform", "sportec")
