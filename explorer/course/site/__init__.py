"""The static site that `pcc-explorer publish` writes."""
