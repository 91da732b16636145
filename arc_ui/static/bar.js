// The two switches and Find. They act through the outbox, so that they keep their order with the keys.
class Bar extends Panel {
  constructor(root) {
    super(root);
    this.finder = new Finder(this);
  }

  update(data) {
    this.receive(data);
    this.data = data;
    for (const [name, tabs] of Object.entries(data.tabs)) {
      const place = this.root.querySelector(`.${name}`);
      for (const [at, [value, label, count, meaning]] of tabs.entries()) {
        const tab = place.children[at] ?? place.appendChild(element("button", "", label));
        Object.assign(tab, { role: "tab", value, title: meaning, onclick: () => this.send(name, { [name]: value }) });
        (tab.firstElementChild ?? tab.appendChild(element("small"))).textContent = count ? count.toLocaleString("en") : "";
      }
    }
    if (!this.pending.some(({ action }) => ["find", "suggest"].includes(action))) this.finder.answer(data.found);
    this.refresh();
  }

  refresh() {
    for (const [name, saved] of Object.entries(this.data.open)) {
      const open = this.pending.findLast(({ action }) => action === name)?.[name] ?? saved;
      for (const tab of this.root.querySelector(`.${name}`).children) tab.ariaSelected = tab.value === open;
    }
    this.showUnsaved();
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".bar");
  (root.panel ??= new Bar(root)).update(data);
}
