"""The browser component that shows frames. It holds no network arithmetic."""

import hashlib
import json
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

STATIC = Path(__file__).resolve().parent / "static"
# A component's own script is sent again on every rerun, so it only fetches the real one.
_LOADER = """
export default async function (component) {
  const { assets, entry } = component.data;
  const module = await import(new URL(`${assets.player}/entries.js`, document.baseURI));
  return module[entry](component);
}
"""
_component = st.components.v2.component("player", js=_LOADER, isolate_styles=False)


def plotly_folder() -> Path:
    spec = find_spec("plotly")
    assert spec is not None
    return Path(str(spec.origin)).parent / "package_data"


def _served(name: str, folder: Path, files: list[Path]) -> str:
    """Has Streamlit serve a folder, at an address that changes whenever the files do."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).hexdigest()
    return f"component/{declare_component(f'{name}-{digest[:10]}', path=folder).name}"


@st.cache_resource(show_spinner=False)
def _assets() -> dict[str, str]:
    plotly = plotly_folder()
    return {
        "player": _served("player", STATIC, [*STATIC.rglob("*.js"), *STATIC.rglob("*.css")]),
        "plotly": _served("plotly", plotly, [plotly / "plotly.min.js"]),
    }


def _mount(
    entry: str, key: str, data: Mapping[str, Any], actions: Mapping[str, Callable[[Any], None]]
) -> None:
    def act() -> None:
        action = st.session_state[key].get("action")
        if action and action["name"] in actions:
            actions[action["name"]](action.get("value"))

    # Strict JSON here turns a stray NaN or NumPy value into an error instead of a broken page.
    content = json.dumps(data, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    _component(
        key=key, data={"entry": entry, "assets": _assets(), "json": content}, on_action_change=act
    )


def show(page: str, data: Mapping[str, Any], actions: Mapping[str, Callable[[Any], None]]) -> None:
    _mount("player", f"{page}-player", data, actions)


def ask_for_stored_work(page: str, restore: Callable[[Any], None]) -> None:
    _mount("storedWork", f"{page}-stored", {"page": page}, {"restore": restore})


def link_box() -> None:
    """The address with a Copy button. Only the browser knows which frame is showing."""
    _mount("linkBox", "link", {"url": st.context.url}, {})
