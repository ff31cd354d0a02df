"""Preparing data."""
