"""The embedded model: fetched once, converted once, and served on loopback."""
