// Times from an input event to the first paint after the player has changed in answer to it.

function afterPaint(then) {
  requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = then;
    channel.port2.postMessage(null);
  });
}

const stopwatch = { times: [], blankFrames: 0, firstPaint: null, started: null };
window.stopwatch = stopwatch;

for (const type of ["keydown", "pointerup"]) {
  window.addEventListener(
    type,
    (event) => {
      stopwatch.started = event.timeStamp;
    },
    true,
  );
}

new MutationObserver(() => {
  const { started } = stopwatch;
  stopwatch.started = null;
  afterPaint(() => {
    if (stopwatch.firstPaint === null) {
      stopwatch.firstPaint = performance.now();
      watchForBlanks();
    }
    if (started !== null) stopwatch.times.push(performance.now() - started);
  });
}).observe(document, { subtree: true, attributeFilter: ["data-frame", "data-updates"] });

function watchForBlanks() {
  if (!document.querySelector(".player .point, .player .contourlevel, .player .network")) {
    stopwatch.blankFrames += 1;
  }
  requestAnimationFrame(watchForBlanks);
}
