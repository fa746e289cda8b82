"""Backprop Lab. Start it with `backprop-lab`, or `streamlit run app.py`."""

from ui.shell import navigate

navigate()
