"""Effects and tunes, synthesised with NumPy, and which of them a tick calls for. Nothing here needs a device."""
