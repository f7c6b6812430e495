"""The client of a device in another process. docs/drivers.md is its manual."""
