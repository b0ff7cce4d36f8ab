"""Serving the app: who the owner is, what guests may do, uploads, and work in the background."""
