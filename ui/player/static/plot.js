// Plotly, in the colours of the stylesheet.

export const FONT = '"Source Sans", system-ui, sans-serif';
const numbered = (name, count) => Array.from({ length: count }, (_, n) => `${name}-${n}`);
const COLOURS = [
  ..."text muted line paper panel positive negative forward backward".split(" "),
  ..."valley slope summit contour basin-rest basin-lost".split(" "),
  ...numbered("run", 7),
  ...numbered("basin", 6),
];
const palettes = {};
const STATIC = { staticPlot: true, displayModeBar: false, showSendToCloud: false };

/** Streamlit's own report of the theme can be stale, but its CSS variables are not. */
export function readPalette(root) {
  const style = getComputedStyle(root);
  const [red, green, blue] = style.color.match(/[\d.]+/g).map(Number);
  root.dataset.theme = red + green + blue > 384 ? "dark" : "light";
  if (!palettes[root.dataset.theme]) {
    palettes[root.dataset.theme] = Object.fromEntries(
      COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]),
    );
    const palette = palettes[root.dataset.theme];
    for (let n = 0; n < 7; n++)
      palette[`shade-${n}`] = n === 3 ? palette.line : signed(palette, (n - 3) / 3);
  }
  return palettes[root.dataset.theme];
}

/** Colours are #rrggbb. */
export function mix(base, colour, share) {
  const channel = (hex, n) => parseInt(hex.slice(1 + 2 * n, 3 + 2 * n), 16);
  const mixed = [0, 1, 2].map((n) =>
    Math.round(channel(base, n) * (1 - share) + channel(colour, n) * share),
  );
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** Makes `colour(palette, byte)` into a table of 256 pixel values, kept for each palette. */
function tabulated(colour) {
  const tables = new WeakMap();
  const pixel = (hex) =>
    Number.parseInt(`ff${hex.slice(5)}${hex.slice(3, 5)}${hex.slice(1, 3)}`, 16);
  return (palette) => {
    if (!tables.has(palette))
      tables.set(
        palette,
        Uint32Array.from({ length: 256 }, (_, byte) => pixel(colour(palette, byte))),
      );
    return tables.get(palette);
  };
}

/** From −1 to 1: the colour of negative, through the paper's, to that of positive. */
function signed(palette, value) {
  return mix(palette.paper, value < 0 ? palette.negative : palette.positive, Math.abs(value));
}

export const signTable = tabulated((palette, byte) => signed(palette, (0.42 * (byte - 128)) / 128));

export const strongSignTable = tabulated((palette, byte) => signed(palette, (byte - 128) / 128));

export const inkTable = tabulated((palette, byte) => mix(palette.paper, palette.text, byte / 255));

/** Seven classes, each with 36 levels of how sure the network is. */
export const classTable = tabulated((palette, byte) =>
  mix(palette.paper, palette[`run-${Math.floor(byte / 36) % 7}`], 0.05 + (0.3 * (byte % 36)) / 36),
);

/** A copy, since Plotly writes to what it is given, with each "@name" made a colour. */
export function coloured(value, palette) {
  if (typeof value === "string")
    return value[0] === "@" ? (palette[value.slice(1)] ?? value) : value;
  if (Array.isArray(value)) return value.map((item) => coloured(item, palette));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, coloured(item, palette)]),
  );
}

export function drawPlain(node, traces, layout, config = STATIC) {
  const clear = "rgba(0,0,0,0)";
  const shared = { paper_bgcolor: clear, plot_bgcolor: clear, showlegend: false };
  return Plotly.react(node, traces, { ...shared, ...layout }, config);
}
