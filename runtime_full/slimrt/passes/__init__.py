"""Graph rewrites, and the driver that applies them."""
