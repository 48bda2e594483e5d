"""Instructions that are given while a plan runs, and how they are fitted into it."""
