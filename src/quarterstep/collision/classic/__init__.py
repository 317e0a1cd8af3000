"""Classic collision: the reference's answers bit for bit, quirks included."""
