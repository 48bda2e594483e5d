"""What a model reads for a painting job: its documents, and what its supervisor says."""
