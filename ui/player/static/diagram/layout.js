// Where the units go, for a given size of picture.

import { clamp } from "../dom.js";

const NARROWEST_COLUMN = 92;

export function layOut(structure, availableWidth, height) {
  const { columns, units } = structure;
  const scale = clamp(Math.min(availableWidth / 760, height / 480), 1, 1.5);
  const isNarrow = availableWidth < 560;
  const top = 30 * scale;
  const rows = Math.max(...columns.map((column) => column.rows.length));
  const tightestPitch = (height - top) / rows;
  // With room, every unit keeps its name, sum and delta on show. Without, only those in the step.
  const isRoomy =
    tightestPitch >= 88 * scale && (columns.length <= 5 || availableWidth / columns.length > 170);
  const [left, right] = (
    isRoomy
      ? isNarrow
        ? [32, 50]
        : [64, 84]
      : isNarrow
        ? [structure.margin ?? 44, 64]
        : [structure.margin ?? 78, columns.length > 5 ? 90 : 116]
  ).map((m) => m * scale);
  // A deep network scrolls sideways sooner than squeeze its labels out.
  const width = Math.max(availableWidth, left + right + (columns.length - 1) * NARROWEST_COLUMN);
  const gap = Math.min((width - left - right) / (columns.length - 1), 440 * scale);
  const start = left + (width - left - right - gap * (columns.length - 1)) / 2;
  const largest = isRoomy
    ? Math.min(34 * scale, tightestPitch / 2 - 19 * scale)
    : tightestPitch * 0.43;
  const fitting = Math.min(largest, gap * 0.2, 34 * scale);
  // A unit too small to hold its value shrinks to a dot, which leaves more room for labels.
  const isDots = fitting < 17;
  const radius = isDots ? Math.min(fitting, 9) : fitting;

  const nodes = new Array(units.length);
  const gaps = [];
  columns.forEach((column, layer) => {
    const pitch = Math.min((height - top) / column.rows.length, 210 * scale);
    column.rows.forEach((unit, row) => {
      const x = start + layer * gap;
      const y = (height + top) / 2 + (row - (column.rows.length - 1) / 2) * pitch;
      const size = 2 * (units[unit]?.isBias ? Math.min(radius, 19 * scale) * 0.92 : radius);
      if (unit === null) gaps.push({ x, y, text: `⋮ ${column.more}` });
      else nodes[unit] = { x, y, width: size, height: size };
    });
  });
  const headings = columns.map(({ title, activation }, layer) => ({
    x: start + layer * gap,
    y: 12 * scale,
    text: activation ? (gap > 170 * scale ? `${title} · ${activation}` : activation) : title,
  }));
  const fontSize = Math.round((isRoomy && !isNarrow ? 17 : 14) * scale);
  return { width, height, scale, isRoomy, isDots, radius, fontSize, nodes, gaps, headings };
}
