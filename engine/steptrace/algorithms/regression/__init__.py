"""Regression and optimisation."""
