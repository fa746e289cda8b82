// A presenter's clicker sends PageDown and PageUp, or the arrow keys.

const COMMANDS = {
  ArrowRight: "next",
  PageDown: "next",
  ArrowLeft: "back",
  PageUp: "back",
  " ": "toggle",
  Home: "first",
  End: "last",
  Escape: "escape",
};
const FIELDS =
  "input:not([type=checkbox], .scrubber), textarea, select, canvas, [contenteditable], " +
  "[role=listbox], [role=menu], [role=slider], [role=grid], [role=radiogroup]";

// What a mouse or finger has finished with. Streamlit's main section takes the focus from any click.
const POINTED_AT =
  "input[type=range]:not(.scrubber), [role=slider], [role=radiogroup] *, [data-testid=stMain]";

let reachedByTab = false;

/** After a choice made with the mouse, the keys should drive the player and not that field. */
export function releaseFocus() {
  const field = document.activeElement;
  if (!reachedByTab && field?.matches('[role=combobox][aria-expanded="false"]')) field.blur();
}

export function listenForKeys(run, signal) {
  const options = { signal, capture: true };
  document.addEventListener("pointerdown", () => (reachedByTab = false), options);
  const letGo = () => document.activeElement?.matches(POINTED_AT) && document.activeElement.blur();
  document.addEventListener("pointerup", () => setTimeout(letGo), options);
  document.addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Tab") reachedByTab = true;
      const command = COMMANDS[event.key];
      if (!command || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
      if (command === "escape") return run(command);
      if (event.target.closest?.(FIELDS)) return;
      const control = event.target.closest?.("button, summary, [type=checkbox]");
      // Someone who tabbed to a button means Space to press it.
      if (command === "toggle" && control && reachedByTab) return;
      if (command === "toggle") control?.blur();
      event.preventDefault();
      if (!(command === "toggle" && event.repeat)) run(command);
    },
    options,
  );
}
