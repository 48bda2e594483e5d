"""From an IFC model to a painting job. Needs the `bim` extra."""
