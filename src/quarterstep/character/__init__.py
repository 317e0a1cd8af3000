"""The character. Actions decide, steps move and queries answer, all in the character's own frame, where +y is up."""
