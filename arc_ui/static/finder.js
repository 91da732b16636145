const CHOICES = 8;

// Find. Only a whole id or name goes straight to a node; anything else gets a choice. The keys come back once a
// node has been taken.
class Finder {
  constructor(view) {
    const [field, list] = [".find input", ".choices"].map((part) => view.root.querySelector(part));
    Object.assign(this, { view, field, list, choices: [] });
    field.oninput = () => this.suggest();
    field.onfocus = () => field.select();
    field.onblur = () => this.offer([]);
    field.onkeyup = (event) => event.stopPropagation();
    field.onkeydown = (event) => {
      event.stopPropagation(); // Streamlit has letter keys of its own
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) this.highlight(Math.max(-1, Math.min(this.active + step, this.choices.length - 1)));
      else if (event.key === "Escape") this.done();
      else if (event.key === "Enter" && !event.isComposing) this.submit();
      else return;
      event.preventDefault();
    };
    list.onpointerdown = (event) => event.preventDefault(); // the field keeps the focus
  }

  // While typing, from the nodes that are drawn.
  suggest() {
    const [typed, { ids = [], names = [] } = {}] = [this.field.value.trim().toLowerCase(), this.view.scene];
    const matches = [];
    for (let node = 0; typed && node < ids.length && matches.length < CHOICES; node++) {
      if (`${ids[node]}\n${names[node] ?? ""}`.toLowerCase().includes(typed)) matches.push([ids[node], names[node]]);
    }
    this.offer(matches);
  }

  submit() {
    const text = this.field.value;
    const id = this.choices[this.active]?.[0] ?? [text, text.trim()].find((each) => this.view.scene?.index.has(each));
    if (id !== undefined) return this.take(id);
    if (!text.trim()) return this.done();
    this.asked = text;
    this.view.send("find", { text });
    this.offer([], "Searching…");
  }

  // Python has searched the whole graph.
  answer(found) {
    if (this.asked === undefined || found?.text !== this.asked) return;
    const { text, node, choices, count } = found;
    const waiting = this.field.value === text && this.field.matches(":focus");
    this.asked = undefined;
    if (node !== null) this.view.sought = node;
    if (!waiting) return;
    if (node !== null) this.done();
    else if (!count) this.offer([], `No node's id or name contains “${text.trim()}”.`);
    else this.offer(choices, count > choices.length ? `${counted(count, "node")} match. Choose one, or type more.` : "Choose a node.");
  }

  take(id) {
    this.view.sought = id;
    this.view.send("select", { item: { nodes: [id] } });
    this.done();
  }

  done() {
    this.view.canvas.focus({ preventScroll: true });
  }

  offer(choices, hint = "") {
    this.choices = choices;
    const options = choices.map(([id, name], at) => {
      const option = Object.assign(element("li", "", id), { role: "option", id: `choice-${at}`, onclick: () => this.take(id) });
      if (name) option.append(element("small", "", ` ${name}`));
      return option;
    });
    this.list.querySelector("ul").replaceChildren(...options);
    this.list.querySelector("p").textContent = hint;
    this.list.hidden = !choices.length && !hint;
    this.field.ariaExpanded = choices.length > 0;
    this.highlight(-1);
  }

  highlight(active) {
    this.active = active;
    this.list.querySelectorAll("li").forEach((option, at) => (option.ariaSelected = at === active));
    this.field.setAttribute("aria-activedescendant", active < 0 ? "" : `choice-${active}`);
  }
}
