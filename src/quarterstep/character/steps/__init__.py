"""Steps move the character through the level. Actions call `steps.shared`, which picks the rules."""
