"""Names that links and the resources both know."""

SAVED_BASE = "chain"
"""In place of a base model, this stands for the saved chain that the command line names."""
PLUGIN_TREE = "tree:"
"""What comes before the name of a plug-in's tree."""
