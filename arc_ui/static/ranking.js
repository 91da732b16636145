const MARKS = [
  ["normal", "✓", "Mark as normal"],
  ["anomalous", "!", "Mark as anomalous"],
];
const COLOURS = { normal: "green", anomalous: "red", victim: "orange", dismissed: "gray" };

const idOf = (item) => item.key || item.nodes[0] || item.rows[0];

// Whether a verdict on one item gives the other the same.
function covers(judged, item) {
  if (item.key || item.what === "row") return identityOf(judged) === identityOf(item) || Boolean(judged.rows?.includes(item.rows[0]));
  return item.nodes.every((node) => judged.nodes.includes(node));
}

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
    const [part, [, page]] = [(name) => this.root.querySelector(name), data.shown];
    if (String(data.shown) !== String(this.data?.shown)) this.list.scrollTop = 0;
    this.data = data;
    part(".heading").textContent = data.heading;
    part(".page").textContent = `${(page + 1).toLocaleString("en")} of ${data.pages.toLocaleString("en")}`;
    part(".page").hidden = data.pages === 1;
    for (const [name, to] of [[".back", page - 1], [".on", page + 1]]) {
      const button = { hidden: data.pages === 1, disabled: to < 0 || to === data.pages, onclick: () => this.send("turn", { to }) };
      Object.assign(part(name), button);
    }
    part(".caveats").hidden = !data.caveats.length;
    part("summary").textContent = `The search was cut short in ${counted(data.caveats.length, "place")}`;
    part(".caveats div").replaceChildren(...data.caveats.map((caveat) => element("p", "", caveat)));
    this.refresh();
  }

  refresh() {
    const { list, pending, data } = this;
    this.showUnsaved();
    // Replacing a line between press and release would swallow the click.
    if (this.pressed) return;
    const pick = pending.findLast(({ action }) => ["select", "choose", "mark"].includes(action));
    const chosen = pick?.within ?? pick?.item ?? data.selected;
    const selected = chosen && identityOf(chosen);
    const focus = chosen?.what === "group" && identityOf({ nodes: [pick?.item.nodes[0] ?? chosen.focus ?? chosen.nodes[0]] });
    if (this.lines !== data.lines) this.shift(() => this.fill(data));
    for (const [at, { item, verdict }] of data.lines.entries()) {
      const line = list.children[at];
      const now = pending.findLast((sent) => "verdict" in sent && covers(sent.item, item))?.verdict ?? verdict;
      line.ariaCurrent = [selected, focus].includes(identityOf(item));
      if (now === line.dataset.verdict) continue;
      line.dataset.verdict = now;
      Object.assign(line.querySelector(".tag"), { className: `tag ${COLOURS[now] ?? ""}`, textContent: now });
      for (const button of line.querySelectorAll(".mark")) button.ariaPressed = button.value === now;
    }
    // Marking a node also selects it, but then it is the top of the ranking that the analyst is watching.
    const current = list.querySelector("[aria-current=true]:not([data-verdict=normal])");
    if (current && selected !== this.selected) this.shift(() => reveal(list, current));
    this.selected = selected;
  }

  fill({ lines, empty }) {
    const [drawn, focus] = [lines.map((line) => this.line(line)), this.list.getRootNode().activeElement];
    const buttons = (line) => [...(line?.querySelectorAll("button") ?? [])];
    const [before, place] = [focus?.closest("li"), buttons(focus?.closest("li")).indexOf(focus)];
    this.lines = lines;
    this.list.replaceChildren(...(drawn.length ? drawn : [element("p", "", empty)]));
    // The focus stays with its line, not with its place in the list.
    buttons(drawn.find((line) => line.dataset.node === before?.dataset.node))[place]?.focus({ preventScroll: true });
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
    const refused = pointed && this.early && this.shifted.has(idOf(item));
    this.root.querySelector(".warning").textContent = refused ? "Nothing was marked: the list had just moved." : "";
    if (!refused) this.send("mark", { item, verdict, within: item.what === "node" && this.groupOf(item.nodes[0]) });
  }

  line({ item, flagged, rank, score, title, name, parties, tags, reason, note }) {
    const [line, main, head, tools] = [element("li", flagged ? "flagged" : ""), element("button", "main"), element("span", "head"), element("span", "tools")];
    const whole = (className, text = "", tag = "span") => Object.assign(element(tag, className, text), { title: text });
    const why = whole("reason", reason);
    why.prepend(element("span", "tag"), ...tags.map(([text, colour]) => element("span", `tag ${colour}`, text)));
    head.append(Object.assign(element("span", "rank", rank), { title: score ?? "" }), whole("name", title), whole("alias", name));
    main.append(head, whole("parties", parties), why, whole("", note, "small"));
    main.onclick = () => (item.what === "node" ? this.select(item.nodes[0]) : this.send("choose", { item }));

    const tool = (className, sign, meaning, onclick) =>
      tools.appendChild(Object.assign(element("button", className, sign), { title: meaning, ariaLabel: meaning, onclick }));
    // A pattern or a finding is judged only on its card, which says whom the verdict goes to.
    for (const [mark, sign, meaning] of item.key ? [] : MARKS) {
      const toggle = (event) => this.mark(item, line.dataset.verdict === mark ? "" : mark, event.detail > 0);
      tool(`mark ${mark}`, sign, meaning, toggle).value = mark;
    }
    tool("", "→", `Investigate this ${item.what}`, () => this.send("investigate", { item }));
    line.style.setProperty("--tools", tools.children.length);
    line.dataset.node = idOf(item);
    line.append(main, tools);
    return line;
  }

  // An ellipsis at the end would hide just what tells long ids apart.
  fitNames() {
    const names = [...this.list.querySelectorAll(".name")];
    const head = names.at(-1)?.parentNode;
    if (!head?.clientWidth) return;
    const width = head.clientWidth - head.firstChild.offsetWidth - 6;
    const pen = (this.pen ??= new OffscreenCanvas(1, 1).getContext("2d"));
    const { fontSize, fontFamily } = getComputedStyle(names[0]);
    pen.font = `600 ${fontSize} ${fontFamily}`;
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
