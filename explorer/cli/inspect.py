"""pcc-explorer inspect"""

import argparse
import json

from scipy import sparse

from core.data.loading import load_dataset
from core.data.summary import Summary
from explorer.cli.source import check_has_rows, label_options
from explorer.data_notes import columns_by_role, counting_as_on, header_in_words
from explorer.host.workspace import Workspace
from explorer.scene.notation import listed

NAMES_SHOWN = 20


def run(arguments: argparse.Namespace, workspace: Workspace) -> int:
    check_has_rows(arguments.source)
    data = load_dataset(arguments.source, **label_options(arguments))
    summary = Summary.of(data)
    facts = {
        "data": data.name,
        "rows": len(data.Y),
        "features": len(data.features),
        "coded_features": data.X.shape[1],
        "text": data.text_names,
        "sparse": sparse.issparse(data.X),
        "missing_cells": summary.missing_cells,
        "label_names": data.label_names,
        "on_values": data.on_values,
        "positives": summary.positives,
        "cardinality": summary.cardinality,
        "label_sets": summary.label_sets,
        "set_aside": data.set_aside,
        "roles": data.roles,
        "header": data.header,
        "tag_separator": data.tag_separator,
        "encoding": data.encoding,
        "notes": data.notes,
    }
    if own := [*workspace.catalogue.own_names, *workspace.plugins.bases, *workspace.own_trees()]:
        facts["plugins"] = own if arguments.json else ", ".join(own)
    if arguments.json:
        print(json.dumps(facts))
        return 0
    missing, on = summary.missing_features, counting_as_on(data)
    facts |= {
        "coded_features": f"{data.X.shape[1]} (columns, once each category has its own)",
        "missing_cells": f"{missing} among the features, and "
        f"{summary.missing_cells - missing} among the labels",
        "positives": f"{summary.positives} (label cells that are 1)",
        "text": listed(data.text_names, NAMES_SHOWN),
        "sparse": "yes" if facts["sparse"] else "no",
        "label_names": f"{len(data.label_names):,}: {listed(data.label_names, NAMES_SHOWN)}",
        "on_values": on and f"{on} (what counts as yes in a label)",
        "cardinality": f"{summary.cardinality:.3f} (labels that are on in an average row)",
        "set_aside": listed([f"{n} ({why})" for n, why in data.set_aside.items()], NAMES_SHOWN),
        "roles": "; ".join(f"{role}: {names}" for role, names in columns_by_role(data).items()),
        "header": header_in_words(data.header),
        "tag_separator": data.tag_separator and repr(data.tag_separator),
        "notes": " ".join(data.notes),
    }
    for name, value in facts.items():
        if value not in ("", None):
            print(f"{name.replace('_', ' '):<16}{value}")
    return 0
