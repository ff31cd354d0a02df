"""Steps, views, the collector and the registry of algorithms."""
