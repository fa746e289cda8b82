// One of Python's figures. Plotly draws the axes and whatever stays put, and only when that
// changes. Traces marked `live` move with the frame: they are painted on a canvas laid over the
// axes, since even a small Plotly redraw takes 15 ms.

import { box, element } from "./dom.js";
import { coloured, drawPlain, FONT, mix } from "./plot.js";

export class Chart {
  constructor(config) {
    this.config = config;
    this.plot = box("plot");
    this.canvas = element("canvas");
    this.root = box("chart", this.plot, this.canvas);
  }

  /** `patch` gives new values to live traces, by name. */
  draw(figure, palette, patch = {}) {
    const [width, height] = [this.root.clientWidth, this.root.clientHeight];
    if (!width || !height) return;
    if (figure !== this.figure || palette !== this.palette || `${[width, height]}` !== this.size) {
      Object.assign(this, { figure, palette, size: `${[width, height]}` });
      const { data, layout } = coloured(figure, palette);
      this.live = data.filter((trace) => trace.live);
      this.drawFixed(
        data.filter((trace) => !trace.live),
        { ...layout, width, height },
      );
    }
    this.patch = patch;
    this.paintLive();
  }

  drawFixed(traces, layout) {
    const { palette } = this;
    const size = parseFloat(getComputedStyle(this.root).fontSize);
    const content = JSON.stringify([traces, layout, palette, size]);
    if (content === this.content) return;
    this.content = content;
    const axis = (own) => ({
      gridcolor: mix(palette.panel, palette.line, 0.55),
      zerolinecolor: palette.line,
      nticks: 5,
      exponentformat: "power",
      ...own,
      title: { ...own.title, standoff: 4, font: { size } },
    });
    const whole = {
      font: { family: FONT, size, color: palette.muted },
      margin: { l: size * 3.6, r: 8, t: 6, b: size * 2.8 },
      ...layout,
      xaxis: axis(layout.xaxis),
      yaxis: axis(layout.yaxis),
    };
    drawPlain(this.plot, traces, whole, this.config).then(() => this.paintLive());
  }

  paintLive() {
    const { xaxis, yaxis, width, height } = this.plot._fullLayout ?? {};
    if (!xaxis) return;
    const { canvas } = this;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    canvas.style.width = `${width}px`;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.translate(xaxis._offset, yaxis._offset);
    pen.lineJoin = pen.lineCap = "round";
    for (const own of this.live) {
      const trace = { ...own, ...this.patch[own.name] };
      const points = trace.x.map((x, n) =>
        x === null || trace.y[n] === null
          ? null
          : [xaxis.c2p(x, true), yaxis.c2p(trace.y[n], true)],
      );
      const spill = trace.marker ? trace.marker.size : 0;
      pen.save();
      pen.beginPath();
      pen.rect(-spill, -spill, xaxis._length + 2 * spill, yaxis._length + 2 * spill);
      pen.clip();
      if (trace.line) paintLine(pen, points, trace.line);
      if (trace.marker) paintDots(pen, points, trace.marker, this.palette.paper);
      pen.restore();
    }
  }
}

function paintLine(pen, points, { color, width, dash }) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width });
  pen.setLineDash(dash ? [width, 3 * width] : []);
  pen.beginPath();
  points.forEach((point, n) => {
    if (point) pen[points[n - 1] ? "lineTo" : "moveTo"](...point);
  });
  pen.stroke();
}

function paintDots(pen, points, { color, size, symbol }, paper) {
  const [fillStyle, strokeStyle] = symbol === "circle-open" ? [paper, color] : [color, paper];
  Object.assign(pen, { fillStyle, strokeStyle, lineWidth: 1.5 });
  pen.setLineDash([]);
  for (const point of points.filter(Boolean)) {
    pen.beginPath();
    pen.arc(...point, size / 2 + 0.5, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }
}
