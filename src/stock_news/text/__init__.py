"""From stories to mentions, and from mentions to numbers."""
