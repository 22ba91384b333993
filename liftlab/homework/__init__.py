"""Assignments: each student's variant, recorded answers, bundles and the loader."""
