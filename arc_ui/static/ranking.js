const MARKS = [
  ["normal", "✓", "Mark as normal"],
  ["anomalous", "!", "Mark as anomalous"],
];

function rankingRow(row, outbox, repaint) {
  const { nodes, title, detail } = row;
  const unsaved = outbox.pending.findLast((sent) => sent.action === "mark" && sent.nodes.includes(nodes[0]));
  const verdict = unsaved?.verdict ?? row.verdict;
  const send = (...action) => {
    outbox.send(...action);
    repaint();
  };
  const item = element("li", row.flagged ? "flagged" : "");
  Object.assign(item.dataset, { verdict, node: nodes[0] });
  const main = element("button", "main");
  const name = Object.assign(element("span", "name", title), { title });
  const bar = element("span", "bar");
  bar.style.setProperty("--share", row.bar);
  const label = element("span", "label");
  label.append(name, element("small", "", detail));
  main.append(element("span", "rank", row.rank), label, bar, element("span", "percentile", row.percentile));
  main.title = `Score ${row.score}`;
  main.onclick = () => send(nodes.length > 1 ? "group" : "select", nodes);
  item.append(main);
  for (const [mark, sign, meaning] of MARKS) {
    const button = Object.assign(element("button", `mark ${mark}`, sign), { title: meaning, ariaLabel: meaning });
    button.ariaPressed = verdict === mark;
    button.onclick = () => send("mark", nodes, verdict === mark ? "" : mark);
    item.append(button);
  }
  return item;
}

// Unlike scrollIntoView, this leaves the page itself where it is.
function reveal(list, item) {
  if (!item) return;
  const [outer, inner] = [list, item].map((each) => each.getBoundingClientRect());
  if (inner.bottom <= outer.top || inner.top >= outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 2;
}

export default function (component) {
  const root = component.parentElement.querySelector(".ranking");
  const outbox = (root.outbox ??= new Outbox(root));
  outbox.receive(component);
  root.style.height = component.data.height;
  const { rows, heading, empty } = component.data;
  root.querySelector(".heading").textContent = heading;
  const list = root.querySelector("ol");
  const repaint = () => {
    // Replacing a row between press and release would swallow the click.
    if (root.pressed) return;
    const selected = outbox.pending.at(-1)?.nodes[0] ?? component.data.selected;
    const items = rows.map((row) => rankingRow(row, outbox, repaint));
    items.forEach((item, at) => (item.ariaCurrent = rows[at].nodes.includes(selected)));
    list.replaceChildren(...(items.length ? items : [element("p", "", empty)]));
    // Marking a node also selects it, but then it is the top of the ranking that the analyst is watching.
    if (selected !== root.selected) reveal(list, list.querySelector("[aria-current=true]:not([data-verdict=normal])"));
    root.selected = selected;
  };
  list.onpointerdown = () => (root.pressed = true);
  list.onpointerup = list.onpointerleave = () => {
    if (root.pressed) setTimeout(() => root.repaint());
    root.pressed = false;
  };
  (root.repaint = repaint)();
}
