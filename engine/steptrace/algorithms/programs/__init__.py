"""Small pieces of programs. The tracer of whole scripts is `steptrace.scripts`, which no input can reach."""
