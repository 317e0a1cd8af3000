"""Builds a level from a glTF scene, whose custom properties say what its objects are. No property runs code."""
