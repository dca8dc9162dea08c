
const VERBS = { read: "read", write: "write", atomic: "atomic", wait: "wait at barrier",
                finish: "end", barrier: "barrier" };

function stepText(timeline, step) {
  if (step.cell === null) return VERBS[step.action] ?? step.value;
  if (step.staleness) return step.staleness;
  return `${VERBS[step.action]} ${timeline.cells[step.cell].name} = ${step.value}`;
}

// Lanes of one group are neighbours, so a barrier is a line over a run of columns.
function stepColumns(timeline, step) {
  if (step.action === "gap") return "1 / -1";
  if (step.action !== "barrier") return String(step.lane + 1);
  const groups = timeline.lanes.map((lane) => lane.group);
  const group = groups[step.lane];
  return `${groups.indexOf(group) + 1} / ${groups.lastIndexOf(group) + 2}`;
}

function laneGrid(timeline, choose) {
  const { lanes, steps } = timeline;
  const heads = lanes.map((lane, i) =>
    html("div", { class: "head", style: `grid-area: 1 / ${i + 1}` },
      lane.name, html("small", {}, lane.group)));
  const rails = lanes.map((_, i) =>
    html("div", { class: "rail", style: `grid-area: 2 / ${i + 1} / span ${steps.length}` }));
  const marks = steps.map((step, i) =>
    html("div", {
      class: `step ${step.action}${step.faulty ? " faulty" : ""}`,
      style: `grid-row: ${i + 2}; grid-column: ${stepColumns(timeline, step)}`,
      click: () => choose(i),
    }, html("span", {}, stepText(timeline, step),
      step.place.line > 0 && html("small", {}, `line ${step.place.line}`))));
  const columns = `grid-template-columns: repeat(${lanes.length}, minmax(max-content, 1fr))`;
  const grid = html("div", { class: "lanes", style: columns, tabindex: 0, role: "group",
                             "aria-label": "Steps; the arrow keys move through them" },
    rails, heads, marks);
  return { grid, marks };
}

function memoryAfter(timeline, index) {
  const values = timeline.cells.map((cell) => cell.value);
  for (const step of timeline.steps.slice(0, index + 1)) {
    if (step.cell !== null) values[step.cell] = step.value;
  }
  const table = valueTable([], timeline.cells.map((cell, i) => [cell.name, values[i]]));
  table.rows[timeline.steps[index].cell ?? -1]?.classList.add("touched");
  return table;
}

function stepDetail(timeline, index) {
  const step = timeline.steps[index];
  const lane = timeline.lanes[step.lane];
  const who = { barrier: `${lane.group}: `, gap: "" }[step.action] ?? `${lane.name}: `;
  const { parts } = step.place;
  return [
    html("p", { class: "said" }, who, stepText(timeline, step)),
    parts && html("p", { class: "quote" }, html("small", {}, step.place.where),
      html("code", {}, parts[0].trimStart(),
        html("mark", { class: step.faulty ? "main" : "other" }, parts[1]), parts[2])),
    timeline.cells.length > 0 && panel("Memory after this step", memoryAfter(timeline, index)),
  ].filter(Boolean);
}

function player(timeline) {
  const last = timeline.steps.length - 1;
  let current = 0;
  const { grid, marks } = laneGrid(timeline, show);
  const detail = html("div", { class: "detail", "aria-live": "polite" });
  const counter = html("output");
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Step",
                                 input: () => show(Number(slider.value)) });

  function show(index) {
    current = Math.max(0, Math.min(last, index));
    marks.forEach((mark, i) => {
      mark.classList.toggle("current", i === current);
      mark.classList.toggle("later", i > current);
    });
    slider.value = current;
    counter.textContent = `step ${current + 1} of ${last + 1}`;
    detail.replaceChildren(...stepDetail(timeline, current));
    requestAnimationFrame(() => {
      grid.scrollTop = marks[current].offsetTop - grid.clientHeight * 0.7;
    });
  }

  function keydown(event) {
    const target = { ArrowLeft: current - 1, ArrowUp: current - 1, ArrowRight: current + 1,
                     ArrowDown: current + 1, Home: 0, End: last }[event.key];
    if (target === undefined || event.target === slider || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(target);
  }

  const fault = timeline.steps.findLastIndex((step) => step.faulty);
  show(fault < 0 ? last : fault);
  return html("div", { class: "player", keydown },
    html("div", { class: "controls" },
      html("button", { class: "back", click: () => show(current - 1) }, "← Back"),
      html("button", { class: "next", click: () => show(current + 1) }, "Next →"),
      slider, counter),
    html("div", { class: "stage" }, grid, detail));
}

function timelineView(timelines) {
  const body = html("div");
  const tabs = timelines.map((timeline, i) =>
    html("button", { click: () => choose(i) }, timeline.title));
  function choose(index) {
    tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", i === index));
    body.replaceChildren(player(timelines[index]));
  }
  choose(0);
  return panel(["Timeline", html("small", {}, `from a launch of ${timelines[0].workItems}`)],
    tabs.length > 1 && html("div", { class: "tabs" }, tabs), body);
}
