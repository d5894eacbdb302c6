"""Figures, reports, the renderer and the window."""
