"""Painting jobs: the agenda, its rules, and the dialogue that amends it."""
