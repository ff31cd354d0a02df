"""Turns a frame into plain shapes, from which both SVG and TikZ are written."""
