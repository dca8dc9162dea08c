
const REMARKS = { missing: "missing", repeated: "added too often", extra: "does not belong" };
const ROW = 26;
const LETTER = 7.9;

// Leaves stand in a column in the order of the sum, and each addition to the right of its parts.
function layOutTree(nodes) {
  const places = nodes.map((node) => ({ ...node, parts: [], height: 0 }));
  places.forEach((place) => places[place.parent ?? -1]?.parts.push(place));
  let rows = 0;
  function lay(place) {
    place.parts.forEach(lay);
    if (place.parts.length === 0) {
      place.y = ROW * (rows++ + 0.5);
    } else {
      place.y = (place.parts[0].y + place.parts.at(-1).y) / 2;
      place.height = 1 + Math.max(...place.parts.map((part) => part.height));
    }
    place.tainted = place.mark !== "right" || place.parts.some((part) => part.tainted);
  }
  places.filter((place) => place.parent === null).forEach(lay);
  return { places, rows };
}

function treeView(tree) {
  const { places, rows } = layOutTree(tree.nodes);
  const root = places[0];
  const leaves = places.filter((place) => place.parts.length === 0);
  const text = (leaf) => (leaf.value ? `${leaf.label} = ${leaf.value}` : leaf.label);
  const widest = (texts) => LETTER * Math.max(0, ...texts.map((piece) => piece.length));
  const left = widest(leaves.map((leaf) => REMARKS[leaf.mark] ?? "")) + 10;
  const edge = left + widest(leaves.map(text)) + 16;
  const stride = Math.max(24, Math.min(90, 420 / Math.max(1, root.height)));
  const x = (place) => edge + place.height * stride;
  const total = `${tree.name} = ${root.value}`;
  const totalAt = x(root) + 40;

  const link = (from, toX, toY) => {
    const middle = Math.max(x(from), toX - stride * 0.9);
    return svg("path", { class: from.tainted ? `link tainted ${from.mark}` : "link",
      d: `M${x(from)} ${from.y}H${middle}C${(middle + toX) / 2} ${from.y} ` +
         `${(middle + toX) / 2} ${toY} ${toX} ${toY}` });
  };
  const leaf = (place) => svg("g", { class: `leaf ${place.mark}` },
    svg("text", { class: "remark", x: left - 8, y: place.y }, REMARKS[place.mark]),
    svg("rect", { x: left, y: place.y - 11, width: edge - left, height: 22, rx: 5 }),
    svg("text", { x: left + 8, y: place.y }, text(place)));
  const addition = (place) => svg("g", { class: "addition" },
    svg("title", {}, place.value),
    svg("circle", { cx: x(place), cy: place.y, r: 8 }),
    svg("text", { x: x(place), y: place.y }, "+"));

  const summary = leaves.filter((place) => place.mark !== "right")
    .map((place) => `${place.label}: ${REMARKS[place.mark]}`).join("; ");
  return panel(`What was added into ${tree.name}`, html("div", { class: "tree", tabindex: 0 },
    svg("svg", { width: totalAt + widest([total]) + 16, height: rows * ROW, role: "img",
                 "aria-label": summary },
      places.map((place) => place.parts.map((part) => link(part, x(place), place.y))),
      link(root, totalAt - 6, root.y),
      places.map((place) => (place.parts.length === 0 ? leaf(place) : addition(place))),
      svg("text", { class: "total", x: totalAt, y: root.y }, total))));
}
