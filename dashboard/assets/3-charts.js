// Charts: following a click, and saving a picture.
"use strict";

(() => {
  const PAGES = {
    cluster: "/clusters?cluster=",
    paper: "/paper?paper=",
    author: "/authors?author=",
    concept: "/taxonomy?concept=",
  };

  dash_clientside.charts = {
    clicked() {
      const { triggered, triggered_id } = dash_clientside.callback_context;
      const [kind, id] = triggered[0]?.value?.points[0].customdata || [];
      const card = [...document.querySelectorAll("figure")].find((f) => f.ariaLabel === triggered_id?.chart);
      const page = card && { ...PAGES, ...JSON.parse(card.dataset.links) }[kind];
      if (page) bibclust.go(page + encodeURIComponent(id));
    },
  };

  document.addEventListener("click", ({ target }) => {
    const { image, name } = target.dataset;
    const plot = image && target.closest("figure").querySelector(".js-plotly-plot");
    if (plot) {
      const size = { width: plot.clientWidth, height: plot.clientHeight, scale: image === "png" ? 3 : 1 };
      Plotly.downloadImage(plot, { format: image, filename: name, ...size });
    }
  });
})();
