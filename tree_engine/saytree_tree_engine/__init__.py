"""Goals to XML (synthesis), XML to py_trees (the compiler), and the verifier."""
