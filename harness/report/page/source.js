
// A line of code in which each label's expression is marked; the main label wins an overlap.
function markedCode(text, labels) {
  const edges = new Set([0, text.length]);
  const extent = ({ parts }) => [parts[0].length, parts[0].length + parts[1].length];
  labels.flatMap(extent).forEach((edge) => edges.add(edge));
  const cuts = [...edges].sort((a, b) => a - b);
  return cuts.slice(1).map((end, i) => {
    const piece = text.slice(cuts[i], end);
    const owner = labels.find((label) => extent(label)[0] <= cuts[i] && end <= extent(label)[1]);
    return owner ? html("mark", { class: owner.role }, piece) : piece;
  });
}

function codeRow(number, ...content) {
  return html("div", { class: "row" },
    html("span", { class: "number" }, String(number)), html("code", {}, content));
}

function labelRow(label) {
  return codeRow("", html("span", { class: "indent", "aria-hidden": "true" }, label.parts[0]),
    html("span", { class: `label ${label.role}` },
      label.text || "here", label.calls.map((call) => html("small", {}, call))));
}

// A long line is cut differently around each label, and then takes a row for each.
function lineRows(line, labels) {
  const texts = new Set((labels.length > 0 ? labels : [line]).map(({ parts }) => parts.join("")));
  return [...texts].map((text) => {
    const own = labels.filter(({ parts }) => parts.join("") === text);
    return [codeRow(line.line, markedCode(text, own)), own.map(labelRow)];
  });
}

function sourceView(finding) {
  const labels = finding.labels.map((label, i) => ({ ...label, role: i === 0 ? "main" : "other" }));
  const files = [...new Set(labels.map((label) => label.file))].filter(Boolean);
  return files.map((file) => {
    const own = labels.filter((label) => label.file === file);
    const lines = finding.context.filter((line) => line.file === file && line.parts);
    const rows = lines.map((line, i) => [
      i > 0 && line.line > lines[i - 1].line + 1 && codeRow("⋮"),
      lineRows(line, own.filter((label) => label.parts && label.line === line.line)),
    ]);
    const unquoted = own.filter((label) => !label.parts && label.text);
    return html("figure", { class: "source" },
      html("figcaption", {}, own[0].where),
      html("div", { class: "lines", tabindex: 0 },
        rows, unquoted.map((label) => codeRow(label.line || "", label.text))));
  });
}
