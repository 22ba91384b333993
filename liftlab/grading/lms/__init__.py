"""The file formats of the learning management systems (LMS) Canvas and Moodle."""
