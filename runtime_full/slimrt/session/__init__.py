"""From a request to a program that is ready to run."""
