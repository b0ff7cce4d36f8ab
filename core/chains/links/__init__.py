"""An adapter for each kind of fitted model, which gives its edges by the quickest exact route."""
