"""What a link or a command can name, and the way from there to a tree."""
