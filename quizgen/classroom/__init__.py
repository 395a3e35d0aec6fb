"""Exams: rosters, building, submissions, results and reports."""
