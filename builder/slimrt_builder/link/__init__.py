"""Cuts the runtime's source down to what a registry and the public API reach, and links it as one module.

A zip compresses each file alone and lists it three times, so one module makes a wheel a third
smaller than forty do. It also imports faster.
"""
