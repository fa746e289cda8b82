"""What a server does once, so that no visitor waits for it."""

import gc
from functools import cache

from streamlit import config

from .walk.view import DEFAULT, scene_job
from .work import pool


@cache
def warm_up() -> None:
    for _ in range(pool().workers + 1):
        pool().submit(scene_job(DEFAULT, None))
    # Streamlit reads the theme from its settings again for every rerun, a twentieth of an edit.
    config.get_options_for_section = cache(config.get_options_for_section)
    # A rerun makes thousands of short-lived objects, and looking for cycles among the long-lived
    # ones took a tenth of its time.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
