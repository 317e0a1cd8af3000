"""Compiles a level's behaviours, from their Python source, to machine code.

The translator evaluates at compile time whatever is constant, and copies each function into its caller. That includes
the engine's own `Object` and `Player`, so there is one source for both paths. A number whose type is not known is
tagged. Whatever is rare, such as an error, a very large int or the building of a text, is handed to Python, so it has
Python's own result.
"""
