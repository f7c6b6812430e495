"""The folder that goes on a traced command's PYTHONPATH, so it must hold no other module."""
