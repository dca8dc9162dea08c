// Uses the page as a reader would, and writes down what it shows.
{
  const seen = [""];
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const texts = (selector, root) => all(selector, root).map((node) => node.textContent);
  const [, race, hostile] = all(".finding");
  const state = () => `${texts("output", race)}, ${texts(".said", race)}, ` +
    `memory ${texts(".detail td", race)}`;

  seen.push(`entries: ${texts("summary .badge").join(" ")}`);
  seen.push(`marked: ${texts(".source mark", race).join(", ")}`);
  seen.push(`opens at ${state()}`);
  race.querySelector(".back").click();
  seen.push(`back: ${state()}`);
  for (const key of ["Home", "ArrowRight"]) {
    race.querySelector(".lanes").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    seen.push(`${key}: ${state()}`);
  }
  all(".tabs button", race)[1].click();
  seen.push(`other schedule: ${state()}`);

  const background = () => getComputedStyle(document.body).backgroundColor;
  const before = background();
  document.querySelector("header button").click();
  seen.push(`theme changes: ${background() !== before}`);

  const heading = texts("h3", hostile)[0];
  seen.push(`hostile heading is text: ${heading.includes("<img src=x onerror=alert(1)>]]>&amp;")}`);
  seen.push(`images ${all("img").length}, scripts ${all("script").length}, ` +
    `requests ${performance.getEntriesByType("resource").length}`);

  const log = Object.assign(document.createElement("pre"), { id: "seen" });
  log.textContent = seen.join("\n");
  document.body.append(log);
  console.log("visited");
}
