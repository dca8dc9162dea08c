
const OPEN_AT_FIRST = 5;

function badge(word) {
  return html("span", { class: `badge ${word}` }, word);
}

function valuePanels({ inputs, mismatches, outcomes }) {
  const outcomeRows = outcomes[0]?.cells.map((cell, i) =>
    [cell.name, ...outcomes.map((outcome) => outcome.cells[i]?.value)]);
  return [
    inputs.length > 0 && panel("Input", valueTable([], inputs.map((i) => [i.name, i.value]))),
    mismatches.length > 0 &&
      panel("Result", valueTable(["", "expected", "actual"], mismatches, ["good", "bad"])),
    outcomeRows && panel("Two schedules, two results",
      valueTable(["", ...outcomes.map((outcome) => outcome.schedule)], outcomeRows)),
  ].filter(Boolean);
}

function findingView(finding) {
  const [headline, ...rest] = finding.message.split("\n");
  const remark = (topic, text) => text && html("li", { class: topic }, html("b", {}, topic), text);
  const timelines = finding.timelines.filter((timeline) => timeline.steps.length > 0);
  const values = valuePanels(finding);
  return html("article", { class: `finding ${finding.level}` },
    html("h3", {}, html("span", { class: "level" }, `${finding.level}: `), headline, " ",
      html("span", { class: "kind" }, finding.kind)),
    rest.length > 0 ? html("pre", {}, rest.join("\n")) : sourceView(finding),
    html("ul", { class: "remarks" },
      finding.inReference && remark("note", "the fault is in the reference, not in the kernel"),
      finding.notes.map((note) => remark("note", note)),
      remark("help", finding.help),
      remark("replay", finding.replay && html("code", {}, finding.replay))),
    values.length > 0 && html("div", { class: "panels" }, values),
    finding.sum?.nodes.length > 0 && treeView(finding.sum),
    timelines.length > 0 && timelineView(timelines));
}

function factList(facts) {
  return facts.length > 0 && html("dl", {}, facts.map(([topic, text], i) =>
    [facts[i - 1]?.[0] !== topic && html("dt", {}, topic), html("dd", {}, text)]));
}

// The findings are drawn when the entry is first opened, so a long report loads at once.
function entryView(entry, open) {
  const kinds = [...new Set(entry.findings.map((finding) => finding.kind))];
  const devices = entry.facts.filter(([topic]) => topic === "device").map(([, text]) => text);
  const view = html("details", { class: "entry", open: open && "", toggle: draw },
    html("summary", {}, badge(entry.verdict), html("h2", {}, entry.title),
      html("span", { class: "gist" }, [...kinds, ...devices].join(", "))));
  function draw() {
    if (!view.open || view.children.length > 1) return;
    fill(view, {}, [entry.error && html("pre", {}, entry.error), entry.findings.map(findingView),
                    factList(entry.facts)]);
  }
  draw();
  return view;
}

function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark"
                                 : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

function pageView(report) {
  const isOpen = (entry, i) => report.entries.length <= OPEN_AT_FIRST ||
    (i < OPEN_AT_FIRST && entry.verdict !== "proved");
  return html("main", {},
    html("header", {}, html("h1", {}, "clprove"), badge(report.verdict),
      html("span", { class: "gist" }, report.totals),
      html("button", { click: switchTheme }, "Light / dark")),
    report.entries.map((entry, i) => entryView(entry, isOpen(entry, i))),
    html("footer", {}, `clprove ${report.version}`));
}

// The plain text stays wherever scripts cannot run, as in some viewers of CI artifacts.
document.getElementById("plain")
  .replaceWith(pageView(JSON.parse(document.getElementById("data").textContent)));
