// Shared by the app and by exported pages: draws the charts, and hands a file to the browser.

window.subtextDraw = (root) => {
  if (!window.Plotly) return;
  for (const chart of root.querySelectorAll(".chart")) {
    chart.watcher ??= new ResizeObserver(() => draw(chart));
    chart.watcher.observe(chart);
    draw(chart);
  }

  function draw(chart) {
    if (!chart.isConnected || !chart.clientWidth) return;
    const style = getComputedStyle(chart);
    const look = [chart.clientWidth, chart.clientHeight, style.color, style.fontSize].join();
    if (chart.look === look) return;
    const isNew = !chart.look;
    chart.look = look;
    const { data, layout } = JSON.parse(chart.dataset.figure);
    Object.assign(layout, {
      width: chart.clientWidth,
      height: chart.clientHeight,
      font: { color: style.color, family: style.fontFamily, size: parseFloat(style.fontSize) },
      paper_bgcolor: style.backgroundColor,
      plot_bgcolor: style.backgroundColor,
    });
    Plotly.react(chart, data, layout, { displayModeBar: false, showSendToCloud: false });
    if (isNew) {
      chart.on("plotly_click", ({ points }) =>
        chart.dispatchEvent(new CustomEvent("point", { bubbles: true, detail: points[0].customdata })),
      );
    }
  }
};

window.subtextDownload = ({ name, text }) => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
};

document.addEventListener("click", ({ target }) => {
  const chart = target.closest?.(".save-chart")?.closest("figure").querySelector(".chart");
  if (chart) Plotly.downloadImage(chart, { format: "png", scale: 3, filename: chart.dataset.name });
});
