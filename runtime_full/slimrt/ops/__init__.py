"""A file for each family of ops: its helpers, shape rules, numpy kernels and native lowerings."""
