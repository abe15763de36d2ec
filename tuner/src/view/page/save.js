"use strict";
// Gives each chart a link that saves it as it is shown, with the colours of the light theme.
document.querySelectorAll("figure > svg.chart:last-child").forEach(({ parentNode: figure }) => {
  const link = Object.assign(document.createElement("a"), { className: "save", href: "#", textContent: "Save as SVG" });
  link.onclick = () => {
    const chart = figure.querySelector("svg.chart").cloneNode(true);
    const style = document.createElementNS(chart.namespaceURI, "style");
    style.textContent = document.getElementById("chart-style").textContent.replace("dark", "none");
    chart.prepend(style);
    link.download = `${chart.getAttribute("aria-label")}.svg`;
    link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(chart)], { type: "image/svg+xml" }));
  };
  figure.append(link);
});
