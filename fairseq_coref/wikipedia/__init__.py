"""From Wikipedia's dumps to plain text with links."""
