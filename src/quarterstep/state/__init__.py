"""The layouts of all that changes in a world. There is no logic here."""
