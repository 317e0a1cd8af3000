"""Objects: their memory, the interpreter of their behaviour scripts, their pool, and their Python face."""
