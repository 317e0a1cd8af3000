"""The moves. Each reads top to bottom: ways out, intent, one step, then the outcome.

An action returns True if another is to have the rest of the tick, and False once the tick is spent.
"""
