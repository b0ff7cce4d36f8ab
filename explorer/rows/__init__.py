"""What a row of data means: its names and pictures, and the features that can be changed."""
