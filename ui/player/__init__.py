"""The browser component that shows frames. It holds no network arithmetic."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from ..figures.charts import as_json

Actions = Mapping[str, Callable[[Any], object]]
Parts = dict[str, tuple[str, Callable[[], Any]]]
STATIC = Path(__file__).resolve().parent / "static"
# A component's own script is sent again on every rerun, so it only fetches the real one.
_LOADER = """
export default async function (component) {
  const data = JSON.parse(new TextDecoder().decode(component.data));
  const module = await import(new URL(`${data.assets.player}/entries.js`, document.baseURI));
  return module[data.entry]({ ...component, data });
}
"""
_component = st.components.v2.component("player", js=_LOADER, isolate_styles=False)


@cache
def _assets() -> dict[str, str]:
    """Addresses relative to the page, so that they hold under any path prefix."""
    files = sorted([*STATIC.rglob("*.js"), *STATIC.rglob("*.css")])
    version = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:10]
    # This is only a way to have Streamlit serve the folder, at an address that changes with it.
    folder = declare_component(version, path=STATIC)
    # Streamlit's own plotly.js: browsers cache it for good, and serving it costs no compression.
    [plotly] = (Path(st.__file__).parent / "static/static/js").glob("PlotlyChart.*.js")
    return {"player": f"component/{folder.name}", "plotly": f"static/js/{plotly.name}"}


def preload(scene: str) -> None:
    """Starts loading Plotly and the scene while Streamlit is still fetching its own widgets."""
    assets = _assets()
    files = [
        assets["plotly"],
        *(f"{assets['player']}/{n}.js" for n in ("entries", f"{scene}/scene")),
    ]
    script = f"for (const file of {json.dumps(files)}) import(new URL(file, document.baseURI));"
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def _mount(
    entry: str, key: str, data: Mapping[str, Any], actions: Actions, encoded: bytes | None = None
) -> None:
    def act() -> None:
        action = st.session_state.get(key, {}).get("action")
        if action and action["name"] in actions:
            actions[action["name"]](action.get("value"))

    content = as_json({**data, "entry": entry, "assets": _assets()})
    _component(
        key=key,
        data=content[:-1] + b"," + encoded[1:] if encoded else content,
        on_action_change=act,
        on_poll_change=lambda: None,
    )


def show(
    page: str, data: Mapping[str, Any], actions: Actions, parts: Parts, encoded: bytes | None
) -> None:
    """A part is made and sent only when its key changes. The browser keeps the last of each.

    `encoded` is more of the data, which a worker has already made into a JSON object.
    """
    sent = st.session_state.setdefault(f"{page}-parts", {})
    contents = {name: make() for name, (key, make) in parts.items() if sent.get(name) != key}
    keys = {name: key for name, (key, _) in parts.items()}
    # A poll is answered even if nothing has changed, so that the next one follows.
    extra = {
        "partKeys": keys,
        "parts": contents,
        "tick": time.monotonic() if data.get("work") or contents else 0,
    }
    _mount(
        "player",
        f"{page}-player",
        {**data, **extra},
        {**actions, "resend": lambda _: sent.clear()},
        encoded,
    )
    sent.update(keys)


def is_polling(page: str) -> bool:
    """Whether this rerun came only to ask after unfinished work."""
    return bool(st.session_state.get(f"{page}-player", {}).get("poll"))


def ask_for_stored_work(page: str, restore: Callable[[Any], None]) -> None:
    _mount("storedWork", f"{page}-stored", {"page": page}, {"restore": restore})


def figure_box() -> None:
    """Saves any figure that is on the page, as only the browser can."""
    _mount("figureBox", "figures", {}, {})


def link_box(show_qr: Callable[[int | None], None]) -> None:
    """The address with its buttons. Only the browser knows which step is showing."""
    _mount("linkBox", "link", {"url": st.context.url}, {"qr": show_qr})
