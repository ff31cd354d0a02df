"""The ways in: the HTTP server, its pages and the command line."""
