"""What is behind the modules of onnxruntime's that programs import by their paths.

Each component of the kind "module" is the `__getattr__` of the module of its name. A wheel has that module
only if it has the component.
"""
