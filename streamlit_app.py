"""Lets a bare `streamlit run` open the app in a clone."""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).parent / "explorer" / "app" / "main.py"))
