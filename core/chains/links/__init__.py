"""An adapter for each kind of fitted model, which gives its edges by the quickest exact route."""

# Chains that release 1.0.0 pickled look for these classes here.
from core.chains.links.link import (
    AveragedLink,
    ConstantLink,
    ModelLink,
    Rows,
    SigmoidLink,
    SoftmaxLink,
)

__all__ = ["AveragedLink", "ConstantLink", "ModelLink", "Rows", "SigmoidLink", "SoftmaxLink"]
