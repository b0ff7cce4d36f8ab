"""Opening a source as the app and the commands do, with nothing but the defaults at hand."""

from core.sources.resources import Resources


def opened(source, resources=None, *, data=None, row=None):
    resources = resources or Resources()
    return source.open(resources) if data is None else source.fit(data, resources, row=row)
