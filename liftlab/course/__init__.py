"""Content only: each lesson's and each shipped assignment's questions."""
