// What Streamlit calls, on mounting and again whenever the data or the theme changes.

import "./menu.js";
import { loadAssets } from "./assets.js";
import { element } from "./dom.js";
import { storedWork as readStoredWork } from "./memory.js";
import { Player } from "./player.js";

const players = new WeakMap();

function sender({ setTriggerValue }) {
  return (name, value = null) => setTriggerValue("action", { name, value });
}

export async function player(component) {
  const { parentElement, data } = component;
  const earlier = players.get(parentElement);
  if (earlier?.name !== data.scene) {
    const needs = [import(`./${data.scene}/scene.js`), earlier?.ready, loadAssets(data.assets)];
    const ready = Promise.all(needs).then(([module, replaced]) => {
      replaced?.root.remove();
      replaced?.leaveIfRemoved();
      return new Player(parentElement, module.Scene);
    });
    players.set(parentElement, { name: data.scene, ready });
  }
  const mounted = await players.get(parentElement).ready;
  mounted.update(data, sender(component), () => component.setTriggerValue("poll", true));
  return () => mounted.leaveIfRemoved();
}

export function storedWork(component) {
  sender(component)("restore", readStoredWork(component.data.page));
}

export function linkBox(component) {
  const { parentElement, data } = component;
  const field = element("input", { readOnly: true, ariaLabel: "Link to this experiment" });
  const button = element("button", { type: "button" }, "Copy link");
  const refresh = () => {
    const query = new URLSearchParams(location.search);
    for (const key of ["embed", "embed_options"]) query.delete(key);
    field.value = new URL(`?${query}`, data.url);
    button.textContent = "Copy link";
  };
  button.onclick = () => {
    field.select();
    // The clipboard API is missing on a classroom's plain http and inside most frames.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  };
  const qr = element("button", { type: "button" }, "QR code");
  qr.onclick = () =>
    sender(component)("qr", Number(new URLSearchParams(location.search).get("step")) || null);
  refresh();
  window.addEventListener("addresschange", refresh);
  parentElement.querySelector(".link-box")?.remove();
  parentElement.append(element("div", { className: "link-box" }, field, button, qr));
  return () => window.removeEventListener("addresschange", refresh);
}

export async function figureBox({ parentElement }) {
  const { figuresOnPage, save } = await import("./saving/figures.js");
  const figures = figuresOnPage();
  const menu = element(
    "select",
    { ariaLabel: "Figure to save" },
    ...figures.map(({ name }) => new Option(name)),
  );
  const saver = (format) =>
    element(
      "button",
      { type: "button", onclick: () => save(figures[menu.selectedIndex], format.toLowerCase()) },
      `Save ${format}`,
    );
  parentElement.querySelector(".link-box")?.remove();
  if (figures.length)
    parentElement.append(
      element("div", { className: "link-box" }, menu, saver("SVG"), saver("PNG")),
    );
}
