const MARKS = [
  ["normal", "✓", "Mark as normal"],
  ["anomalous", "!", "Mark as anomalous"],
];

// Unlike scrollIntoView, this leaves the page itself where it is.
function reveal(list, item) {
  const [outer, inner] = [list, item].map((each) => each.getBoundingClientRect());
  if (inner.bottom <= outer.top || inner.top >= outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 2;
}

class Ranking extends Panel {
  constructor(root) {
    super(root);
    const list = (this.list = root.querySelector("ol"));
    list.onpointerdown = (event) => Object.assign(this, { pressed: true, early: event.timeStamp < this.readyAt });
    list.onpointerup = list.onpointerleave = () => {
      if (this.pressed) setTimeout(() => this.refresh());
      this.pressed = false;
    };
    new ResizeObserver(() => this.fitNames()).observe(list);
  }

  update(data) {
    this.receive(data);
    this.data = data;
    this.root.style.height = data.height;
    this.root.querySelector(".heading").textContent = data.heading;
    this.refresh();
  }

  refresh() {
    const { list, pending, data } = this;
    this.showUnsaved();
    // Replacing a line between press and release would swallow the click.
    if (this.pressed) return;
    const picks = pending.filter(({ action }) => ["select", "choose", "mark"].includes(action));
    const selected = picks.at(-1)?.item.nodes[0] ?? data.selected;
    if (this.rows !== data.rows) this.shift(() => this.fill(data));
    for (const [at, { item, verdict }] of data.rows.entries()) {
      const line = list.children[at];
      const unsaved = pending.findLast((sent) => "verdict" in sent && sent.item.nodes.includes(item.nodes[0]));
      const now = [unsaved?.verdict ?? verdict, item.nodes.includes(selected)];
      if (String(now) === String([line.dataset.verdict, line.ariaCurrent])) continue;
      [line.dataset.verdict, line.ariaCurrent] = now;
      for (const [mark] of MARKS) line.querySelector(`.${mark}`).ariaPressed = line.dataset.verdict === mark;
    }
    // Marking a node also selects it, but then it is the top of the ranking that the analyst is watching.
    const current = list.querySelector("[aria-current=true]:not([data-verdict=normal])");
    if (current && selected !== this.selected) this.shift(() => reveal(list, current));
    this.selected = selected;
  }

  fill({ rows, empty }) {
    const [lines, focus] = [rows.map((row) => this.line(row)), this.list.getRootNode().activeElement];
    const [node, place] = focus ? [focus.parentNode.dataset.node, [...focus.parentNode.children].indexOf(focus)] : [];
    this.rows = rows;
    this.list.replaceChildren(...(lines.length ? lines : [element("p", "", empty)]));
    // The focus stays with its node, not with its place in the list.
    lines.find((line) => line.dataset.node === node)?.children[place].focus({ preventScroll: true });
    this.fitNames();
  }

  // Makes a change, and remembers which lines it has moved.
  shift(change) {
    const before = this.places();
    change();
    const shifted = [...this.places()].filter(([node, top]) => before.get(node) !== top).map(([node]) => node);
    if (!before.size || !shifted.length) return;
    this.shifted = new Set([...(performance.now() < this.readyAt ? this.shifted : []), ...shifted]);
    this.moved();
  }

  places() {
    return new Map([...this.list.querySelectorAll("li")].map((line) => [line.dataset.node, line.offsetTop - this.list.scrollTop]));
  }

  // The ranking follows each mark, so another line may just have slid under the pointer.
  mark(item, verdict, pointed) {
    const refused = pointed && this.early && this.shifted.has(item.nodes[0]);
    this.root.querySelector(".warning").textContent = refused ? "Nothing was marked: the list had just moved." : "";
    if (!refused) this.send("mark", { item, verdict });
  }

  line(row) {
    const { item, title, detail } = row;
    const line = element("li", row.flagged ? "flagged" : "");
    line.dataset.node = item.nodes[0];
    const main = Object.assign(element("button", "main"), { title: `Score ${row.score}` });
    const bar = element("span", "bar");
    bar.style.setProperty("--share", row.bar);
    const label = element("span", "label");
    label.append(Object.assign(element("span", "name", title), { title }), element("small", "", detail));
    label.lastChild.title = detail;
    main.append(element("span", "rank", row.rank), label, bar, element("span", "percentile", row.percentile));
    main.onclick = () => this.send(item.what ? "choose" : "select", { item });
    line.append(main);
    for (const [mark, sign, meaning] of MARKS) {
      const button = Object.assign(element("button", `mark ${mark}`, sign), { title: meaning, ariaLabel: meaning });
      button.onclick = (event) => this.mark(item, line.dataset.verdict === mark ? "" : mark, event.detail > 0);
      line.append(button);
    }
    return line;
  }

  // An ellipsis at the end would hide just what tells long ids apart.
  fitNames() {
    const names = [...this.list.querySelectorAll(".name")];
    const width = names.at(-1)?.parentNode.clientWidth;
    if (!width) return;
    const pen = (this.pen ??= new OffscreenCanvas(1, 1).getContext("2d"));
    const { fontSize, fontFamily } = getComputedStyle(names[0]);
    pen.font = `${fontSize} ${fontFamily}`;
    const titles = names.map((name) => name.title);
    let [labels, room] = [titles, Math.ceil(width / 5)];
    while (room > 6 && labels.some((label) => pen.measureText(label).width > width - 2)) labels = shortened(titles, room--);
    names.forEach((name, at) => name.textContent !== labels[at] && (name.textContent = labels[at]));
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".ranking");
  (root.panel ??= new Ranking(root)).update(data);
}
