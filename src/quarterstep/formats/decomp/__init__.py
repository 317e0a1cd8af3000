"""Reads the C source of a decompilation's tree, of a mod, or of a lone level folder.

Only what is asked for is parsed.
"""
