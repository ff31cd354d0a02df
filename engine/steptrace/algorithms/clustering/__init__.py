"""Clustering and projection."""
