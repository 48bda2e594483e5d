"""Contracts, world facts, capability protocols and the stock behaviors."""
