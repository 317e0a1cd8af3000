"""The library as SM64 levels place it: by well-known names, and set up from four bytes of parameters."""
