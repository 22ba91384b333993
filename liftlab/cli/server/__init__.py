"""Kernel and Voila set-up for the commands that start a server."""
