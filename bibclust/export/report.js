for (const chart of document.querySelectorAll(".chart")) {
  const { data, layout } = JSON.parse(chart.firstChild.textContent);
  const config = { displayModeBar: false, responsive: true, showTips: false };
  chart.style.height = `${layout.height ?? 450}px`;
  Plotly.newPlot(chart, data, layout, config);
}

addEventListener("beforeprint", () => {
  for (const part of document.querySelectorAll("details")) part.open = true;
});
