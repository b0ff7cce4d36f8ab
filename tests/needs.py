"""What some tests need of the machine. Without it they skip, or in CI fail."""

import os
import shutil
from functools import cache
from importlib.util import find_spec

import pytest
import sklearn

from core.errors import InputError

REAL_MODEL = "distilbert/distilgpt2"


def need(present, absence):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(absence)


def need_programs(*names):
    missing = [name for name in names if shutil.which(name) is None]
    need(not missing, f"There is no {' or '.join(missing)} on PATH.")


def need_scikit_learn(version):
    """scikit-learn does not promise to open the pickles of its other versions."""
    need(version == sklearn.__version__, f"It was pickled under scikit-learn {version}.")


def need_language():
    need(find_spec("torch") and find_spec("transformers"), "The extra is missing: make language.")


def need_real_model():
    need_language()
    need(not _why_no_model(), _why_no_model())


@cache
def _why_no_model():
    from core.language.tree import load_model

    try:
        load_model(REAL_MODEL)
    except InputError as error:
        return str(error)
    return ""
