// Charts: following a click, and saving a picture.
"use strict";

(() => {
  const PAGES = {
    cluster: "/clusters?cluster=",
    paper: "/paper?paper=",
    author: "/authors?author=",
    concept: "/taxonomy?concept=",
  };

  let pressed = null;

  function follow({ points }) {
    if (!pressed) return;
    const [kind, id] = points[0].customdata || [];
    const page = { ...PAGES, ...JSON.parse(pressed.closest("figure").dataset.links) }[kind];
    if (page) bibclust.go(page + encodeURIComponent(id));
  }

  addEventListener("pointerdown", ({ target }) => {
    pressed = target.closest(".js-plotly-plot");
    // Dash's own clickData leaves out the customdata of a heatmap's cell.
    if (pressed?.closest("[data-links]")) {
      pressed.removeListener("plotly_click", follow);
      pressed.on("plotly_click", follow);
    }
  });

  addEventListener("pointercancel", () => (pressed = null)); // the finger scrolls instead

  // Plotly clicks the mark that it last found under the pointer, and looks at most every 50 ms.
  // A look that falls within the press finds nothing, and puts off the one that the release asks
  // for, so the click would be lost. `unhover` resets that clock.
  addEventListener("pointerup", () => {
    if (pressed?.isConnected) Plotly.Fx.unhover(pressed);
  });

  document.addEventListener("click", ({ target }) => {
    const { image, name } = target.dataset;
    const plot = image && target.closest("figure").querySelector(".js-plotly-plot");
    if (plot) {
      const size = { width: plot.clientWidth, height: plot.clientHeight, scale: image === "png" ? 3 : 1 };
      Plotly.downloadImage(plot, { format: image, filename: name, ...size });
    }
  });
})();
