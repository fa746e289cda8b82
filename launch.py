"""The `backprop-lab` command, as installed."""

import sys
from pathlib import Path


def main() -> int:
    # Streamlit puts the app's folder on the path, so the code imports `ui` and `engine` bare.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from ui.cli import main as run

    return run()


if __name__ == "__main__":
    sys.exit(main())
