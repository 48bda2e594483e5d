"""Words to intent, and through tree_engine to a tree; the model client and the local model."""
