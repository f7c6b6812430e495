"""numpy kernels, one file for each family of ops."""
