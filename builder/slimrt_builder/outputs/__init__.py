"""The writers of a linked package, what is added to it, and the folder that they write to."""
