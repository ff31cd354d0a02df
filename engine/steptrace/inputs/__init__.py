"""What problems are made of: field types, tables, graphs and files."""
