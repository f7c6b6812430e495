"""Native forms for builds without numpy, of the ops, dtypes and attributes that are otherwise left to it.

They are made of the kernels that exist wherever they can be, and are written to be short before quick.
"""
