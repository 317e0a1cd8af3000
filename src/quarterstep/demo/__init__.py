"""The built-in game and the playground. They use only the public API.

`hub.py`, `mountain.py`, `planets.py`, `foundry.py` and `playground.py` are level files. The rest is what they share.
"""
