"""The two searches behind the verifier, and the rules that they share."""
