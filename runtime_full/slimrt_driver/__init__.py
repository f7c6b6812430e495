"""The device service: runs parts of models for slim applications in other processes."""
