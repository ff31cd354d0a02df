"""The HTTP server. Workers import this package too, so it imports nothing."""
