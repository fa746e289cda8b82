// The network, with a picture in each unit of what it responds to.

import { pieces } from "../diagram/geometry.js";
import { box, clamp, element } from "../dom.js";
import { freshPen, paintField, paintLabel, paintLine } from "../marks.js";
import { FONT, signTable } from "../plot.js";

const WIDTHS = 6;
const ENLARGED = 170;

export class NetworkPicture {
  constructor() {
    this.canvas = element("canvas", {
      role: "img",
      ariaLabel: "The network, with what each unit responds to",
    });
    this.root = box("chart network", this.canvas);
    const hover = (point) => {
      const near = (tile) =>
        point &&
        Math.max(Math.abs(tile.x - point[0]), Math.abs(tile.y - point[1])) <= tile.size / 2 + 3;
      const found = this.tiles?.findIndex(near) ?? -1;
      if (found === this.hovered) return;
      this.hovered = found;
      if (this.last) this.draw(...this.last);
    };
    this.root.onpointermove = this.root.onpointerdown = (event) =>
      hover([event.offsetX, event.offsetY]);
    this.root.onmouseleave = () => hover(null);
  }

  layOut(stage, width, height, fontSize) {
    const { columns, units } = stage.structure;
    const rowsOf = (column) => column.rows.filter((unit) => !units[unit]?.isBias);
    const pen = this.canvas.getContext("2d");
    pen.font = `600 ${fontSize}px ${FONT}`;
    const room = (layer) => {
      const names = units
        .filter((unit) => !unit.isBias)
        .flatMap((unit, n) => (unit.layer === layer ? stage.names[n] : []));
      return (
        Math.min(width * 0.2, Math.max(...names.map((name) => pen.measureText(name).width))) + 8
      );
    };
    const [left, right, top] = [room(0), room(columns.length - 1), fontSize * 1.6];
    const tallest = Math.max(...columns.map((column) => rowsOf(column).length));
    const size = clamp(
      Math.min(((height - top) / tallest) * 0.86, (width - left - right) / columns.length / 1.9),
      8,
      fontSize * 4.6,
    );
    const gap = (width - left - right - size) / (columns.length - 1);
    Object.assign(this, { tiles: [], captions: [], rooms: [left - 8, right - 8] });
    columns.forEach((column, layer) => {
      const [rows, x] = [rowsOf(column), left + size / 2 + layer * gap];
      const pitch = Math.min((height - top) / rows.length, size * 1.45);
      this.captions.push([column.activation || "inputs", clamp(x, 30, width - 30), fontSize * 0.6]);
      rows.forEach((unit, row) => {
        const y = (height + top) / 2 + (row - (rows.length - 1) / 2) * pitch;
        if (unit === null) this.captions.push([column.more, x, y]);
        else this.tiles.push({ x, y, size, layer, unit });
      });
    });
  }

  /** `sizes` has a number from −127 to 127 for each edge: its weight or its gradient. */
  draw(stage, side, sizes, palette) {
    this.last = [stage, side, sizes, palette];
    const [width, height] = [this.root.clientWidth, this.root.clientHeight];
    if (stage !== this.stage || `${[width, height]}` !== this.size) {
      this.fontSize = Math.max(14, parseFloat(getComputedStyle(this.root).fontSize));
      Object.assign(this, { stage, size: `${[width, height]}`, hovered: -1 });
      this.layOut(stage, width, height, this.fontSize);
    }
    const pen = freshPen(this.canvas, width, height, () => this.draw(...this.last));
    const biases = this.paintEdges(pen, sizes, palette);
    const cells = side.tiles.length / this.tiles.length;
    const paintTile = (n, x, y, size) => {
      const square = [x - size / 2, y - size / 2, size, size];
      paintField(pen, side.tiles.subarray(n * cells, (n + 1) * cells), signTable(palette), square);
      Object.assign(pen, { strokeStyle: palette.muted, lineWidth: 1 });
      pen.beginPath();
      pen.rect(...square);
      pen.stroke();
    };
    for (const [n, { x, y, size }] of this.tiles.entries()) paintTile(n, x, y, size);
    this.paintBiases(pen, biases, sizes, palette);
    this.paintWords(pen, palette);

    const tile = this.tiles[this.hovered];
    this.root.dataset.enlarged = tile ? stage.structure.units[tile.unit].name : "";
    if (!tile) return;
    const x = tile.x + (tile.x < width / 2 ? 1 : -1) * (tile.size / 2 + ENLARGED / 2 + 12);
    const y = clamp(tile.y, ENLARGED / 2 + 2, height - ENLARGED / 2 - 26);
    paintTile(this.hovered, x, y, ENLARGED);
    const bias = side.biases[biases.findIndex(([, own]) => own === tile)];
    const name = stage.names[this.hovered] || `unit ${this.root.dataset.enlarged}`;
    paintLabel(
      pen,
      [x, y + ENLARGED / 2 + 13],
      bias ? `${name}, bias ${bias}` : name,
      palette.text,
      palette.panel,
    );
  }

  /** Returns each bias's edge and tile, since a bias is drawn on its unit and not as a line. */
  paintEdges(pen, sizes, palette) {
    const { edges, units } = this.stage.structure;
    const paths = Array.from({ length: 2 * WIDTHS }, () => []);
    const biases = [];
    const byUnit = new Map(this.tiles.map((tile) => [tile.unit, tile]));
    edges.forEach(([source, target], edge) => {
      const [from, to] = [byUnit.get(source), byUnit.get(target)];
      if (!from) {
        biases.push([edge, to]);
        return;
      }
      const path =
        paths[2 * Math.floor((Math.abs(sizes[edge]) / 128) * WIDTHS) + (sizes[edge] < 0)];
      const ends = [
        { x: from.x + from.size / 2, y: from.y },
        { x: to.x - to.size / 2, y: to.y },
      ];
      const bow = units[target].layer - units[source].layer > 1 ? -2 * from.size : 0;
      for (const piece of pieces([...ends, bow]))
        path.push(...piece.map(({ x, y }) => [x, y]), null);
    });
    const thickest = clamp(40 / Math.sqrt(edges.length), 1, 6);
    paths.forEach((path, n) => {
      const share = (Math.floor(n / 2) + 0.5) / WIDTHS;
      Object.assign(pen, {
        lineCap: "butt",
        globalAlpha: (edges.length > 100 ? 0.1 : 0.3) + 0.65 * share,
      });
      paintLine(pen, path, {
        color: n % 2 ? palette.negative : palette.positive,
        width: Math.max(1, thickest * share),
      });
    });
    pen.globalAlpha = 1;
    return biases;
  }

  paintBiases(pen, biases, sizes, palette) {
    for (const [edge, { x, y, size }] of biases) {
      const side = Math.max(2, (0.08 + (0.24 * Math.abs(sizes[edge])) / 127) * size);
      const square = [x - size / 2 - side / 2, y + size / 2 - side, side, side];
      Object.assign(pen, {
        fillStyle: sizes[edge] < 0 ? palette.negative : palette.positive,
        strokeStyle: palette.paper,
      });
      pen.beginPath();
      pen.rect(...square);
      pen.fill();
      pen.stroke();
    }
  }

  paintWords(pen, palette) {
    Object.assign(pen, {
      font: `600 ${this.fontSize}px ${FONT}`,
      textBaseline: "middle",
      textAlign: "center",
      fillStyle: palette.muted,
    });
    for (const caption of this.captions) pen.fillText(...caption);
    pen.fillStyle = palette.text;
    this.tiles.forEach(({ x, y, size, layer, unit }, n) => {
      // Verdicts speak of units by their letters.
      pen.textAlign = "left";
      if (layer && size >= 2.4 * this.fontSize)
        pen.fillText(
          this.stage.structure.units[unit].name,
          x - size / 2 + 3,
          y - size / 2 + 0.7 * this.fontSize,
        );
      const room = this.rooms[layer ? 1 : 0] + 1;
      let name = this.stage.names[n];
      while (name.length > 2 && pen.measureText(name).width > room) name = `${name.slice(0, -2)}…`;
      pen.textAlign = layer ? "left" : "right";
      pen.fillText(name, x + (layer ? 1 : -1) * (size / 2 + 6), y);
    });
  }
}
