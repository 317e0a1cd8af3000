"""`drawn-not-solid`: where an area's scenery and its collision disagree."""
