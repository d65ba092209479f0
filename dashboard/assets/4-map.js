// The map. It reports its window, and the server answers with the marks and labels that fit.
"use strict";

(() => {
  let request = 0;
  let pause = null;
  let hovered = null;

  const frame = () => document.getElementById("map-frame");
  const plot = () => frame()?.querySelector(".js-plotly-plot");

  function ask(isMoved) {
    if (!frame()) return;
    const { clientWidth: width, clientHeight: height } = frame();
    const url = location.pathname + location.search;
    bibclust.wait();
    dash_clientside.set_props("map-request", { data: { url, width, height, isMoved, request: ++request } });
  }

  // The address with the window that is on the screen, or with that window moved.
  function inPlace(url, zoom = 1, right = 0, up = 0) {
    const target = new URL(url, location.origin);
    const { xaxis, yaxis } = plot()?.layout || {};
    if (xaxis?.range) {
      const span = xaxis.range[1] - xaxis.range[0];
      const middle = ({ range }) => (range[0] + range[1]) / 2;
      const place = { x: middle(xaxis) + right * span, y: middle(yaxis) + up * span, span: span / zoom };
      for (const [name, value] of Object.entries(place)) target.searchParams.set(name, +value.toPrecision(5));
    }
    return target.pathname + target.search;
  }

  function select(kind, id) {
    const url = new URL(location.href);
    for (const name of ["paper", "cluster"]) url.searchParams.delete(name);
    url.searchParams.set(kind, id);
    bibclust.go(inPlace(url));
  }

  function move(...steps) {
    history.replaceState(null, "", inPlace(location.href, ...steps));
    ask(false);
  }

  bibclust.map = { isShown: () => Boolean(frame()), load: () => ask(false), inPlace };

  const markOf = (event) => {
    const point = event?.points[0];
    const trace = point && plot()?._fullData[point.curveNumber];
    return trace?.meta ? [trace.meta, trace.customdata[point.pointIndex ?? point.pointNumber]] : null;
  };

  dash_clientside.map = {
    drawn(number) {
      if (number === request) requestAnimationFrame(() => setTimeout(bibclust.ready));
    },
    moved(change) {
      if (!change || !("xaxis.range[0]" in change)) return;
      clearTimeout(pause);
      pause = setTimeout(() => {
        if (!frame()) return;
        history.replaceState(null, "", inPlace(location.href));
        ask(true);
      }, 120);
    },
    clicked(event) {
      if (markOf(event)) select(...markOf(event));
    },
    labelClicked(event) {
      if (event) bibclust.go(`/map?${new URLSearchParams({ ...kept(), cluster: event.annotation.name })}`);
    },
    async hovered(event) {
      const tip = document.getElementById("tip");
      const mark = (hovered = markOf(event));
      tip.hidden = true;
      const lines = mark && (await fetch(`/caption?${mark.join("=")}`).then((reply) => reply.json(), () => null));
      if (!Array.isArray(lines) || mark !== hovered || !frame()) return;
      tip.replaceChildren(...lines.map((line) => Object.assign(document.createElement("div"), { textContent: line })));
      const { left, top } = frame().getBoundingClientRect();
      const { x1, y1 } = event.points[0].bbox;
      Object.assign(tip.style, { left: `${Math.min(left + x1 + 8, innerWidth - 340)}px`, top: `${top + y1 + 8}px` });
      tip.hidden = false;
    },
  };

  function kept() {
    const colour = new URLSearchParams(location.search).get("colour");
    return colour ? { colour } : {};
  }

  const KEYS = {
    "+": [1.8],
    "=": [1.8],
    "-": [1 / 1.8],
    ArrowLeft: [1, -0.2],
    ArrowRight: [1, 0.2],
    ArrowUp: [1, 0, 0.2],
    ArrowDown: [1, 0, -0.2],
  };
  document.addEventListener("keydown", (event) => {
    if (event.target === frame() && KEYS[event.key] && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      move(...KEYS[event.key]);
    }
  });
  document.addEventListener("click", ({ target }) => {
    if (target.dataset.zoom) move(...KEYS[target.dataset.zoom]);
  });
  addEventListener("resize", () => {
    clearTimeout(pause);
    pause = setTimeout(() => ask(false), 200);
  });
})();
