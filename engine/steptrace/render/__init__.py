"""Text and pictures, made from the JSON form of a trace alone."""
