// The map. It reports its window, and the server answers with the marks and labels that fit.
// Until then the old picture is only shifted and scaled, which costs no drawing.
"use strict";

(() => {
  const SPANS = [0.002, 20]; // the narrowest and widest window, on a map from -1 to 1
  let request = 0;
  let pause = null;
  let hovered = null;
  let wanted = null; // the window that the reader has moved to
  let movedTo = null; // the query that stands for it
  let isDragged = false;

  const frame = () => document.getElementById("map-frame");
  const plot = () => frame()?.querySelector(".js-plotly-plot");

  function ask() {
    if (!frame() || location.pathname !== "/map") return;
    const { clientWidth: width, clientHeight: height } = frame();
    const url = location.pathname + location.search;
    bibclust.wait();
    dash_clientside.set_props("map-request", { data: { url, width, height, request: ++request } });
  }

  function load() {
    if (location.search !== movedTo) {
      clearTimeout(pause);
      wanted = null;
    }
    movedTo = null;
    ask();
  }

  function drawnWindow() {
    const { xaxis, yaxis } = plot()?.layout || {};
    const middle = ({ range }) => (range[0] + range[1]) / 2;
    return xaxis?.range && { x: middle(xaxis), y: middle(yaxis), span: xaxis.range[1] - xaxis.range[0] };
  }

  // The address with these values, and with the window that is on the screen.
  function inPlace(values) {
    const place = Object.entries(wanted || drawnWindow() || {}).map(([name, value]) => [name, +value.toFixed(6)]);
    return bibclust.address(location.href, { ...values, ...Object.fromEntries(place) });
  }

  function preview() {
    const [from, to] = [drawnWindow(), wanted || drawnWindow()];
    const pixels = frame().clientWidth / to.span;
    const [right, down, scale] = [(from.x - to.x) * pixels, (to.y - from.y) * pixels, from.span / to.span];
    const isThere = Math.hypot(right, down, 500 * (scale - 1)) < 1;
    plot().style.transform = isThere ? "" : `translate(${right}px, ${down}px) scale(${scale})`;
  }

  // Shift the picture by so many pixels, and enlarge it around a point of the screen or its middle.
  function move(zoom, right = 0, down = 0, around = null) {
    const from = wanted || drawnWindow();
    if (!from) return;
    const { left, top, width, height } = frame().getBoundingClientRect();
    const [across, below] = around ? [around.x - left - width / 2, around.y - top - height / 2] : [0, 0];
    const span = Math.min(Math.max(from.span / zoom, SPANS[0]), SPANS[1]);
    const x = from.x + ((across - right) * from.span - across * span) / width;
    const y = from.y - ((below - down) * from.span - below * span) / width;
    wanted = { x, y, span };
    plot().removeListener("plotly_afterplot", preview);
    plot().on("plotly_afterplot", preview);
    preview();
    document.getElementById("tip").hidden = true;
    clearTimeout(pause);
    pause = setTimeout(() => {
      if (location.pathname !== "/map") return;
      const url = inPlace({});
      movedTo = new URL(url, location.origin).search;
      bibclust.go(url, "replaceState");
    }, 100);
  }

  bibclust.map = { isShown: () => Boolean(frame()), load };

  const markOf = (event) => {
    const point = event?.points[0];
    const kind = point && plot()?.data[point.curveNumber]?.meta;
    return kind ? [kind, point.customdata] : null;
  };

  dash_clientside.map = {
    drawn(number) {
      if (number === request) requestAnimationFrame(() => setTimeout(bibclust.ready));
    },
    clicked(event) {
      if (markOf(event) && !isDragged) bibclust.go(inPlace({ paper: "", cluster: "", ...Object.fromEntries([markOf(event)]) }));
    },
    labelClicked(event) {
      const colour = new URLSearchParams(location.search).get("colour") || "";
      if (event && !isDragged) bibclust.go(bibclust.address("/map", { colour, cluster: event.annotation.name }));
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

  const KEYS = {
    "+": [1.8],
    "=": [1.8],
    "-": [1 / 1.8],
    ArrowLeft: [1, 160],
    ArrowRight: [1, -160],
    ArrowUp: [1, 0, 160],
    ArrowDown: [1, 0, -160],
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

  const isOnMap = ({ target }) => Boolean(target.closest?.("#map-frame"));
  function turn(event) {
    if (!isOnMap(event)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 33 : event.ctrlKey ? 4 : 1); // Ctrl: a touchpad's pinch
    move(Math.exp(-Math.min(Math.max(pixels, -200), 200) / 400), 0, 0, event);
  }
  addEventListener("wheel", turn, { passive: false });

  // One pointer drags, and two pinch.
  const pointers = new Map();
  addEventListener("pointerdown", (event) => {
    if (!isOnMap(event) || event.button) return;
    pointers.set(event.pointerId, event);
    isDragged = pointers.size > 1;
  });
  addEventListener("pointermove", (now) => {
    const last = pointers.get(now.pointerId);
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (!last || !frame() || (!isDragged && distance(last, now) < 6)) return;
    isDragged = true;
    frame().setPointerCapture(now.pointerId);
    pointers.set(now.pointerId, now);
    const other = [...pointers.values()].find((pointer) => pointer !== now);
    if (other) move(distance(now, other) / distance(last, other) || 1, 0, 0, other);
    else move(1, now.x - last.x, now.y - last.y);
  });
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, ({ pointerId }) => pointers.delete(pointerId));

  addEventListener("resize", () => {
    clearTimeout(pause);
    pause = setTimeout(ask, 200);
  });
})();
