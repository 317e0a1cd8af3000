"""The level checker: finds collision faults, and says how to mend them."""
