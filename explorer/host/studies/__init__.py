"""The studies that the app starts: kept in a folder, and run by a process of their own."""
