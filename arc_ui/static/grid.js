const VERDICTS = [["anomalous", "Anomalous"], ["victim", "Victim"], ["normal", "Normal"], ["dismissed", "Dismissed"], ["", "No verdict"]];
const TYPING = 300; // ms

function control(tag, className, text, fields) {
  return Object.assign(element(tag, className, text), fields);
}

// A table of nodes or rows. Each control acts on the line that it was drawn in, and ticks stay with their lines.
class Grid extends Panel {
  ticked = new Set();

  constructor(root) {
    super(root);
    this.search = root.querySelector("[type=search]");
    this.search.oninput = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.list({ search: this.search.value }), TYPING);
    };
    root.querySelector(".more").onclick = () => this.list({ lines: this.listing.lines * 4 });
    root.onkeydown = root.onkeyup = (event) => event.stopPropagation(); // Streamlit has letter keys of its own
    root.addEventListener("pointerdown", (event) => (this.pressed = !event.target.matches("select")));
    root.onpointerup = root.onpointerleave = () => this.release();
    root.addEventListener("focusout", () => setTimeout(() => this.refresh()));
  }

  update(data) {
    this.receive(data);
    if (data.addressed.inquiry !== this.data?.addressed.inquiry) {
      this.listing = data.listing;
      this.search.value = data.listing.search;
    }
    this.data = data;
    this.refresh();
  }

  release() {
    this.pressed = false;
    setTimeout(() => this.refresh());
  }

  refresh() {
    this.showUnsaved();
    // Drawing anew would swallow a click, close a list or wipe what is being typed.
    const busy = this.pressed || this.root.getRootNode().activeElement?.matches("select, .role");
    const { receipt, ...content } = this.data;
    const signature = JSON.stringify(content);
    if (busy || signature === this.signature) return;
    if (this.drawn?.addressed.inquiry !== content.addressed.inquiry) this.ticked.clear();
    Object.assign(this, { signature, drawn: content });
    this.draw(content);
  }

  leave() {
    this.root.getRootNode().activeElement?.blur();
  }

  act(action, fields) {
    this.send(action, { ...this.drawn.basis, page: "investigate", ...this.drawn.addressed, ...fields });
  }

  list(changes) {
    this.listing = { ...this.listing, ...changes };
    this.act("list", { table: this.drawn.table, listing: this.listing });
  }

  draw({ columns, lines, listing, numbers, total, most }) {
    const known = new Set(lines.map((line) => line.node ?? line.row));
    for (const key of this.ticked) if (!known.has(key)) this.ticked.delete(key);
    const head = element("tr");
    head.append(element("th"));
    head.firstChild.append(this.tick(lines, "Tick all that are shown"));
    for (const { key, heading } of columns) {
      const cell = head.appendChild(element("th", numbers.includes(key) ? "number" : ""));
      if (key === listing.by) cell.ariaSort = listing.descending ? "descending" : "ascending";
      const descending = key === listing.by ? !listing.descending : numbers.includes(key);
      cell.append(control("button", "", heading, { onclick: () => this.list({ by: key, descending }) }));
    }
    this.root.querySelector("thead").replaceChildren(head);
    this.root.querySelector("tbody").replaceChildren(...lines.map((line, at) => this.line(line, at)));
    const [count, disabled] = [`${lines.length.toLocaleString("en")} of ${total.toLocaleString("en")} are shown.`, lines.length >= most];
    const textContent = `${count} ${disabled ? "Sort or search for the others." : "Show more"}`;
    Object.assign(this.root.querySelector(".more"), { hidden: lines.length >= total, disabled, textContent });
    this.drawTools();
  }

  line(line, at) {
    const row = control("tr", line.flagged ? "flagged" : "", "", { title: line.flagged ? "Flagged" : "" });
    const first = row.appendChild(element("td"));
    if (line.node !== "") first.append(this.tick([line], "Tick"));
    if ("row" in line) first.append(control("button", "link", "Trace", { onclick: () => this.act("open", { rows: [line.row] }) }));
    for (const { key, cells } of this.drawn.columns) {
      const cell = row.appendChild(element("td", this.drawn.numbers.includes(key) ? "number" : ""));
      cell.append(...this.contents(cells[at], [line.node]));
      if (cells[at].length > 40) cell.title = cells[at];
    }
    return row;
  }

  contents(cell, nodes) {
    if (typeof cell === "string") return [cell];
    if ("node" in cell) {
      const link = control("button", "link", cell.name || cell.node, { onclick: () => this.act("open", { nodes: [cell.node] }) });
      return cell.name ? [link, element("small", "", cell.node)] : [link];
    }
    if ("verdict" in cell) {
      const choice = this.choice("Verdict", VERDICTS, (given) => this.act("give", { nodes, given }));
      return [Object.assign(choice, { value: cell.verdict, className: cell.verdict })];
    }
    const field = control("input", "role", "", { value: cell.role, ariaLabel: "Role" });
    field.onchange = () => this.act("cast", { nodes, text: field.value });
    field.addEventListener("keydown", (event) => event.key === "Enter" && field.blur());
    return [field];
  }

  choice(label, options, take, prompted = false) {
    const list = control("select", "", "", { ariaLabel: label });
    if (prompted) list.append(control("option", "", label, { disabled: true, selected: true, hidden: true }));
    list.append(...options.map(([value, text]) => control("option", "", text, { value })));
    list.onchange = () => {
      take(list.value);
      list.blur();
    };
    return list;
  }

  tick(lines, ariaLabel) {
    const keys = lines.map((line) => line.node ?? line.row).filter((key) => key !== "");
    const box = control("input", "", "", { type: "checkbox", ariaLabel, checked: keys.length > 0 && keys.every((key) => this.ticked.has(key)) });
    box.onchange = () => {
      for (const key of keys) box.checked ? this.ticked.add(key) : this.ticked.delete(key);
      if (keys.length > 1) this.draw(this.drawn);
      else this.drawTools();
    };
    return box;
  }

  drawTools() {
    const { lines, findings, addressed, drawn, summary } = this.drawn;
    const [keys, ofRows] = [[...this.ticked], lines.some((line) => "row" in line)];
    const onTicked = (action, fields) => {
      this.act(action, { [ofRows ? "rows" : "nodes"]: keys, ...fields });
      this.ticked.clear();
      this.draw(this.drawn);
    };
    const verdicts = VERDICTS.filter(([verdict]) => !ofRows || verdict !== "victim");
    const away = addressed.finding ? ["Remove from the finding", "remove"] : ["Hide", "hide"];
    const tools = [
      this.choice("Give a verdict", verdicts, (given) => onTicked("give", { given }), true),
      this.choice("Add to", [["", "A new finding"], ...findings], (finding) => onTicked("collect", { finding }), true),
      ...(drawn ? [control("button", "", away[0], { onclick: () => onTicked(away[1]) })] : []),
    ];
    this.root.querySelector(".tools").replaceChildren(...(keys.length ? tools : []));
    this.root.querySelector(".summary").textContent = keys.length ? `${keys.length.toLocaleString("en")} ticked` : summary;
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".grid");
  (root.panel ??= new Grid(root)).update(data);
}
