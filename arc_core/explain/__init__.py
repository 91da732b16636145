"""Why a node is flagged, in words that the analyst can check against the file."""
