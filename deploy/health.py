"""`health.py [PORT]` exits with 0 if the app on this machine answers."""

import os
import sys
from http.client import HTTPConnection

prefix = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
connection = HTTPConnection("localhost", int(sys.argv[1]) if sys.argv[1:] else 8501, timeout=4)
connection.request("GET", f"/{prefix}/_stcore/health" if prefix else "/_stcore/health")
sys.exit(connection.getresponse().status != 200)
