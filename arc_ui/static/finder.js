const TYPING = 250; // ms without a key, after which matches are asked for

// Find. Only a whole id or name goes straight to its node or row; anything else gets a choice. The keys come back
// once one has been taken.
class Finder {
  constructor(panel) {
    const [field, list] = [".find input", ".choices"].map((part) => panel.root.querySelector(part));
    Object.assign(this, { panel, field, list, choices: [] });
    field.oninput = () => {
      this.offer([]);
      clearTimeout(this.timer);
      if (field.value.trim()) this.timer = setTimeout(() => this.ask("suggest"), TYPING);
    };
    field.onfocus = () => field.select();
    field.onblur = () => {
      clearTimeout(this.timer);
      this.offer([]);
    };
    field.onkeyup = (event) => event.stopPropagation();
    field.onkeydown = (event) => {
      event.stopPropagation(); // Streamlit has letter keys of its own
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) this.highlight(Math.max(-1, Math.min(this.active + step, this.choices.length - 1)));
      else if (event.key === "Escape") field.blur();
      else if (event.key === "Enter" && !event.isComposing) this.submit();
      else return;
      event.preventDefault();
    };
    list.onpointerdown = (event) => event.preventDefault(); // the field keeps the focus
  }

  // The whole graph, if it is on screen.
  get graph() {
    return [...outbox.panels].find((panel) => panel.root.isConnected && panel.data?.marking);
  }

  submit() {
    const text = this.field.value;
    const drawn = [text, text.trim()].find((each) => this.graph?.scene.index.has(each));
    const item = this.choices[this.active]?.item ?? (drawn === undefined ? null : { nodes: [drawn] });
    if (item) return this.take(item);
    if (!text.trim()) return this.field.blur();
    this.ask("find");
    this.offer([], "Searching…");
  }

  ask(action) {
    clearTimeout(this.timer);
    this.asked = { action, text: this.field.value };
    this.panel.send(action, { text: this.field.value });
  }

  // Python has searched the whole graph.
  answer(found) {
    if (!this.asked || found?.text !== this.asked.text) return;
    const [{ text, sure, choices, count }, entered] = [found, this.asked.action === "find"];
    this.asked = null;
    if (sure && entered) this.approach(choices[0].item);
    if (this.field.value !== text || !this.field.matches(":focus")) return;
    if (sure && entered) this.field.blur();
    else if (!count) this.offer([], entered ? `No name or id contains “${text.trim()}”.` : "Press Enter to search the rows too.");
    else this.offer(choices, count > choices.length ? `${count.toLocaleString("en")} match. Choose one, or type more.` : "Choose one.");
  }

  take(item) {
    this.approach(item);
    if (item.nodes.length) this.panel.select(item.nodes[0]);
    else this.panel.send("choose", { item });
    this.field.blur();
  }

  approach(item) {
    if (this.graph) this.graph.sought = item.nodes[0];
  }

  offer(choices, hint = "") {
    this.choices = choices;
    const options = choices.map(({ item, name }, at) => {
      const option = element("li", "", item.nodes[0] ?? item.rows[0]);
      if (name) option.append(element("small", "", ` ${name}`));
      return Object.assign(option, { role: "option", id: `choice-${at}`, onclick: () => this.take(item) });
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
