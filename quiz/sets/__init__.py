"""Teachers' problem sets, and the previews that they are saved from."""
