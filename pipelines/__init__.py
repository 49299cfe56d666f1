"""Decides which pages changed, and tells search engines."""
