"""What the three script languages share: instructions, their tables, well-known names, and the linker."""
