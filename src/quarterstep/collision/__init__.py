"""Surfaces and the queries on them, under classic and free rules."""
