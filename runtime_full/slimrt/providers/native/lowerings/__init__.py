"""How each op becomes calls of the C kernels, one file for each family of ops."""
