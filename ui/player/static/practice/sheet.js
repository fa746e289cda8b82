// Every question at once, for checking work that was done on paper.

import { box, button, element } from "../dom.js";

export const SIGNS = { right: "✓", carried: "↳", mistake: "✗", unrecognised: "?", unreadable: "?" };

export class Sheet {
  constructor(player, onCheck) {
    this.player = player;
    this.grid = box("answers");
    this.summary = element("p", { ariaLive: "polite" });
    const check = button("Check my work", () => this.send("check"), "primary");
    check.addEventListener("click", onCheck);
    this.root = box("sheet", this.grid, box("heading", this.summary, check));
  }

  send(action) {
    this.player.send(action, {
      texts: this.fields.map((field) => field.value),
      notation: this.notation,
    });
  }

  load({ frames, summary, session, seek, notation }) {
    this.summary.textContent = summary;
    const shape = JSON.stringify(frames.map(({ symbol, title }) => symbol + title));
    if (shape !== this.shape) this.build(frames);
    const isReplaced =
      shape !== this.shape || notation !== this.notation || this.seek !== `${session} ${seek.id}`;
    Object.assign(this, { shape, notation, seek: `${session} ${seek.id}` });
    frames.forEach(({ typed, status }, n) => {
      const field = this.fields[n];
      // What has been typed since the last message went out stays.
      if (isReplaced || field.value.trim() === field.dataset.known) field.value = typed;
      field.dataset.known = typed;
      field.parentNode.dataset.status = status ?? "";
      field.nextSibling.textContent = SIGNS[status] ?? "";
    });
  }

  build(frames) {
    this.fields = [];
    const rows = frames.flatMap(({ symbol, title, phase, example }, n) => {
      const field = element("input", {
        type: "text",
        autocomplete: "off",
        maxLength: 24,
        ariaLabel: title,
        onfocus: () => this.player.jump(n),
        onchange: () => this.send("keep"),
        onkeydown: (event) => event.key === "Enter" && this.fields[n + 1]?.focus(),
      });
      this.fields.push(field);
      const label = element(
        "label",
        {},
        element("span", { className: "maths-type", innerHTML: symbol }),
        field,
        element("b"),
      );
      const before = frames[n - 1];
      const heading = title.includes(", example") ? `${phase}, example ${example + 1}` : phase;
      return phase === before?.phase || phase === "Error"
        ? [label]
        : [box("caption", heading), label];
    });
    this.grid.replaceChildren(...rows);
  }

  show(frame) {
    for (const [n, field] of this.fields.entries())
      field.parentNode.classList.toggle("current", n === frame);
    const { offsetTop, offsetHeight } = this.fields[frame].parentNode;
    const { scrollTop, clientHeight } = this.grid;
    if (offsetTop < scrollTop || offsetTop + offsetHeight > scrollTop + clientHeight)
      this.grid.scrollTop = offsetTop - clientHeight / 2;
  }
}
