"""The player: ES modules and style sheets that replay a scene in a browser."""
