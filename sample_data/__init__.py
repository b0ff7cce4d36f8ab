"""The data files of the samples. `core.data.samples` reads them."""
