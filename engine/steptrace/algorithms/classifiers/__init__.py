"""Classifiers"""
