"""Has a syntax error on purpose."""
sizes = [1, 2
