"""One module for each command: its docstring is the help, with `add_arguments(parser)` and `run(arguments)`.

Commands import what does the work when they run, so that `slimrt --help` does not wait for pandas.
"""
