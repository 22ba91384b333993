"""Questions, answer keys and the grading of one answer. It holds no course content."""
