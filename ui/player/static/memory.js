// Keeps the work in the address and in the tab's session storage.

const storageKey = (page) => `backprop-lab/${page}`;

const lastKept = {};

export function storedWork(page) {
  try {
    const [query, kept] = ["", "/kept"].map((end) =>
      sessionStorage.getItem(storageKey(page) + end),
    );
    return query === null ? null : { query, kept };
  } catch {
    return null; // a frame on another site may have no storage
  }
}

/** Returns false if the work is neither in the address nor stored. */
export function remember(page, address, step, firstStep) {
  const query = new URLSearchParams(address.query);
  if (step !== firstStep) query.set("step", step);
  let isStored = true;
  try {
    sessionStorage.setItem(storageKey(page), query);
    if (lastKept[page] !== address.kept) {
      sessionStorage.removeItem(`${storageKey(page)}/kept`);
      if (address.kept) sessionStorage.setItem(`${storageKey(page)}/kept`, address.kept);
      lastKept[page] = address.kept;
    }
  } catch {
    isStored = false;
  }
  for (const [key, value] of new URLSearchParams(location.search)) {
    if (key.startsWith("embed")) query.append(key, value);
  }
  // Replacing, not pushing, leaves Back to go back a page rather than a step.
  history.replaceState(history.state, "", `?${query}`);
  if (window.parent !== window) {
    // This is the message by which Streamlit has a host, such as Community Cloud, follow suit.
    const message = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: `?${query}` };
    window.parent.postMessage(message, "*");
  }
  window.dispatchEvent(new Event("addresschange"));
  return address.kept === null || (isStored && address.kept !== "");
}

/** A lost session would swallow the visitor's next edit, so find out as soon as the line is back. */
export function whenReconnected(then, signal) {
  const name = "data-test-connection-state";
  const app = document.querySelector(`[${name}]`);
  const observer = new MutationObserver(() => app.getAttribute(name) === "CONNECTED" && then());
  if (app) observer.observe(app, { attributeFilter: [name] });
  signal.addEventListener("abort", () => observer.disconnect());
}

let wentBackTo = null;
// True from a change of address until the page that it names is on show.
let isUnderWay = false;
window.addEventListener("popstate", ({ isTrusted }) => {
  isUnderWay = true;
  if (isTrusted)
    wentBackTo = {
      id: performance.now(),
      path: location.pathname,
      query: location.search.slice(1),
    };
});

/** Where Back or Forward led, until the server says it has `opened` that: quick presses skip reruns. */
export function unopenedAddress(opened) {
  if (wentBackTo?.id === opened || wentBackTo?.path !== location.pathname) wentBackTo = null;
  return wentBackTo;
}

export function arrived() {
  isUnderWay = false;
}

// Streamlit pushes the page of every rerun, even one that a change of address has overtaken.
const pushState = history.pushState.bind(history);
history.pushState = (...entry) => isUnderWay || pushState(...entry);
window.addEventListener(
  "click",
  ({ target }) => {
    if (target.closest?.("a[href]")) [wentBackTo, isUnderWay] = [null, false];
  },
  { capture: true },
);

/** The page that the address names. The first of `pages` is the front page. */
export function addressedPage(pages) {
  return pages.find((page) => location.pathname.endsWith(`/${page}`)) ?? pages[0];
}

const followed = new Set();

/** Goes to a destination once, however many reruns name it. Returns whether it did. */
export function goToPage({ id, address }) {
  if (followed.has(id)) return false;
  followed.add(id);
  // Streamlit's own switch_page would add two entries to the history.
  pushState({}, "", new URL(address, location.href));
  wentBackTo = null;
  window.dispatchEvent(new PopStateEvent("popstate"));
  return true;
}
