"""Values to figures and frames for the player. No Streamlit here."""
