"""`slimrt build --bundle`: a wheel and its dependencies in one importable folder, with numpy cut down.

`recipe` and `options` say what is wanted, `obtaining` finds the packages for a `platform`, `trimming` and
`reaching` cut numpy, `proving` runs the result, and `bundle` puts these steps together.
"""
