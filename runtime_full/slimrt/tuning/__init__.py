"""Running a model by a dispatch table. `search` makes the tables, and is left out of most builds."""
