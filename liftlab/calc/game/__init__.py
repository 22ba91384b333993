"""The campaign game and its simulated market."""
