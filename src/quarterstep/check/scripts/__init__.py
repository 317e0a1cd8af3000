"""The faults of a level's script: its warps, its starts, its segments and its count of objects."""
