"""The check under classic rules: each module turns one sweep's sightings into findings."""
