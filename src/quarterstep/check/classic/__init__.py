"""The check under classic rules: each module turns one sweep's samples into findings."""
