"""The pcc-explorer command."""
