"""Runs, evaluations and studies, and how they are stored."""
