"""The HTML pages and CSV files that grading writes for the instructor and the students."""
