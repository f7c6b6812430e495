"""Graph rewrites. engine/rewriter.py applies them."""
