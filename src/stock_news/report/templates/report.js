"use strict";
const CONFIG = { displayModeBar: false, responsive: true };
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const dataIn = (element) => JSON.parse(element.querySelector(":scope > script").textContent);

// Plotly reads tags and links in its labels.
const plain = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");

function drawVisibleCharts() {
  for (const chart of all(".chart").filter((element) => element.offsetParent)) {
    if (chart.data) {
      Plotly.Plots.resize(chart);
    } else {
      const { data, layout } = dataIn(chart);
      chart.style.height = `${layout.height}px`;
      Plotly.newPlot(chart, data, layout, CONFIG);
      chart.on("plotly_click", ({ points }) => goToStock(points[0].customdata));
    }
  }
}

function setUpMenus(section) {
  const menus = all("select[data-shows]", section);
  const show = () => {
    for (const view of all(`[data-${menus[0].dataset.shows}]`, section)) {
      view.hidden = menus.some((menu) => view.dataset[menu.dataset.shows] !== menu.value);
    }
  };
  if (menus.length) show();
  for (const menu of menus) {
    menu.addEventListener("change", () => {
      show();
      drawVisibleCharts();
    });
  }
}

function setUpForecasts(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headers = all("thead th", table);
  headers.forEach((header, column) =>
    header.addEventListener("click", () => {
      const numeric = header.classList.contains("number");
      const order = header.getAttribute("aria-sort");
      const descending = order ? order === "ascending" : numeric;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const key = ({ cells }) => (numeric ? +cells[column].dataset.value : cells[column].textContent);
      const blank = (row) => Number.isNaN(key(row)) || key(row) === "";
      const compare = (a, b) => (numeric ? a - b : a.localeCompare(b)) * (descending ? -1 : 1);
      body.append(...rows.sort((a, b) => blank(a) - blank(b) || compare(key(a), key(b))));
    }),
  );
  const search = document.getElementById("search");
  const filter = () => {
    const wanted = search.value.trim().toLowerCase();
    for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
    const shown = rows.filter((row) => !row.hidden).length;
    document.getElementById("matches").textContent = `${shown} of ${rows.length} stocks`;
  };
  search.addEventListener("input", filter);
  filter();
  for (const cell of all("[data-ticker]", body).filter((th) => stocks.has(th.dataset.ticker))) {
    cell.classList.add("linked");
    cell.addEventListener("click", () => goToStock(cell.dataset.ticker));
  }
}

function showStock(ticker) {
  const { close, news } = stocks.get(ticker);
  const { days, layout } = stockData;
  stockMenu.value = ticker;
  const price = { x: days, y: close, mode: "lines", line: { color: "#1f5fbf", width: 1.5 }, name: "" };
  const dots = {
    x: news.map(([day]) => days[day]),
    y: news.map(([day]) => close[day]),
    hovertext: news.map(([, title]) => title.match(/.{1,44}(\s|$)|.{1,44}/gu)?.map(plain).join("<br>")),
    hoverinfo: "x+text",
    mode: "markers",
    marker: { color: "#d9822b", size: 8 },
  };
  if (news.length) price.hoverinfo = "skip";
  Plotly.react("stock-chart", [price, dots], structuredClone(layout), CONFIG);
  const items = news.map(([day, title]) => {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("time"), { textContent: days[day] }), title);
    return item;
  });
  document.getElementById("stock-news").replaceChildren(...items.reverse());
}

function goToStock(ticker) {
  if (!stocks.has(ticker)) return;
  showStock(ticker);
  stockView.scrollIntoView();
}

const stockView = document.getElementById("stock-view");
const stockMenu = document.getElementById("stock");
const stockData = stockView ? dataIn(stockView) : { stocks: [] };
const stocks = new Map(stockData.stocks.map((stock) => [stock.ticker, stock]));

all("section").forEach(setUpMenus);
all("#forecasts").forEach(setUpForecasts);
drawVisibleCharts();
if (stockView) {
  for (const ticker of [...stocks.keys()].sort()) {
    stockMenu.add(new Option(`${ticker}  ${stocks.get(ticker).name}`, ticker));
  }
  stockMenu.addEventListener("change", () => showStock(stockMenu.value));
  document.getElementById("stock-chart").style.height = `${stockData.layout.height}px`;
  showStock(stockData.stocks[0].ticker);
}
