// Back, play, next, and a scrubber marked by phase.

import { box, button, element, iconButton, setIcon } from "./dom.js";

const PLAY = "M8 5.5v13l10.5-6.5z";
const PAUSE = "M7.5 6h2.5v12h-2.5zM14 6h2.5v12h-2.5z";

/** The runs of frames that share a phase. */
export function phasesOf(frames) {
  const phases = [];
  frames.forEach(({ phase }, first) => {
    if (phases.at(-1)?.name !== phase) phases.push({ name: phase, first, count: 0 });
    phases.at(-1).count += 1;
  });
  return phases;
}

export class Transport {
  constructor(run, goTo) {
    this.goTo = goTo;
    this.back = iconButton("Back", "M15 5l-7 7 7 7", () => run("back"));
    this.play = iconButton("Play", PLAY, () => run("toggle"), "solid");
    this.next = iconButton("Next", "M9 5l7 7-7 7", () => run("next"), "primary wide");
    this.scrubber = element("input", {
      type: "range",
      className: "scrubber",
      ariaLabel: "Step",
      oninput: () => goTo(this.scrubber.valueAsNumber),
    });
    this.phases = box("phases");
    this.track = box("track", this.scrubber, this.phases);
    this.extras = box("extras");
    this.root = box(
      "transport",
      box("buttons", this.back, this.play, this.next),
      this.track,
      this.extras,
    );
  }

  /** `phases` is a list of { name, first, count }. */
  setFrames(count, phases) {
    const shape = JSON.stringify([count, phases]);
    if (shape === this.shape) return;
    this.shape = shape;
    this.scrubber.max = count - 1;
    this.track.style.setProperty("--frames", phases.length ? count : 1e6);
    this.track.classList.toggle("unmarked", !phases.length);
    this.phases.replaceChildren(
      ...phases.map(({ name, first, count: frames }) => {
        const mark = button(name, () => this.goTo(first), "phase");
        Object.assign(mark.dataset, { phase: name, first, end: first + frames });
        mark.style.width = `${(100 * frames) / count}%`;
        return mark;
      }),
    );
  }

  show(frame, description, isEndless = false) {
    this.scrubber.value = frame;
    this.scrubber.ariaValueText = description;
    this.back.ariaDisabled = frame === 0;
    this.next.ariaDisabled = !isEndless && frame === Number(this.scrubber.max);
    for (const mark of this.phases.children) {
      mark.classList.toggle("current", mark.dataset.first <= frame && frame < mark.dataset.end);
    }
  }

  setPlaying(isPlaying) {
    if (isPlaying === this.isPlaying) return;
    this.isPlaying = isPlaying;
    setIcon(this.play, isPlaying ? "Pause" : "Play", isPlaying ? PAUSE : PLAY);
  }
}
