"""Records which components of the runtime a program uses."""
