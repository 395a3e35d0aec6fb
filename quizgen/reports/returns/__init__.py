"""Give marked scripts back: a PDF for each student, a zip of them for Moodle, and a page behind each student's link."""
