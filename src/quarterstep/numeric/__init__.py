"""float32 and angle arithmetic, tables, the random generator, and the machinery that compiles kernels."""
