"""IFC and job files to rooms, maps and painting locations."""
