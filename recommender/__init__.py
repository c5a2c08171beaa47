"""The models, their training and their evaluation. Django is used only by the commands."""
