"""The link as a QR code, for the projector."""

from functools import partial
from urllib.parse import urlsplit

import streamlit as st
from streamlit.net_util import get_internal_ip

from . import player
from .figures.qr import qr_picture
from .work import on_pool

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def address_for_others(url: str, listens_on: str | None) -> str | None:
    """This page as other devices reach it. None where they cannot."""
    parts = urlsplit(url)
    if parts.hostname not in LOOPBACK:
        return url
    if listens_on in LOOPBACK:
        return None
    port = f":{parts.port}" if parts.port else ""
    return parts._replace(netloc=f"{get_internal_ip()}{port}").geturl()


def link_with_qr(query: str) -> None:
    player.link_box(lambda step: st.session_state.update(qr_step=step))
    if "qr_step" in st.session_state:
        step = st.session_state.pop("qr_step")
        _dialog(f"{query}&step={step}".removeprefix("&") if step else query)


@st.dialog("Scan to open this", width="medium")
def _dialog(query: str) -> None:
    address = address_for_others(st.context.url or "", st.get_option("server.address"))
    if address is None:
        st.info(
            "Only this computer can reach the app. Start it with `backprop-lab --host 0.0.0.0`."
        )
        return
    picture = st.container(key="qr")
    address = st.text_input("This page’s address, as the room reaches it", address, max_chars=150)
    picture.image(
        on_pool(partial(qr_picture, f"{address}?{query}".removesuffix("?"))), width="stretch"
    )
