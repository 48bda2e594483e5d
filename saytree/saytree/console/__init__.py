"""The operator's web page: a face on the mission and its events."""
