"""Judging any registered model on rows that it was not trained on."""
