const PAUSE = 5000; // ms without typing after which a narrative is saved

// A finding's name or narrative. From the first focus to the last the text belongs to the finding that it was
// begun for, and Python leaves it alone. However the writing ends, it is sent.
class Field extends Panel {
  constructor(root) {
    super(root);
    root.onfocus = () => (this.begun ??= this.shown);
    root.onblur = () => {
      this.leave();
      if (root.getRootNode().activeElement === root) return; // only another window has the focus
      this.begun = null;
      this.refresh();
    };
    root.oninput = () => {
      clearTimeout(this.timer);
      if (this.begun.action === "narrate") this.timer = setTimeout(() => this.leave(), PAUSE);
    };
    root.onkeyup = (event) => event.stopPropagation();
    root.onkeydown = (event) => {
      event.stopPropagation(); // Streamlit has letter keys of its own
      if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && this.begun.action === "rename"))) return;
      event.preventDefault();
      root.blur();
    };
  }

  update(data) {
    this.receive(data);
    this.data = data;
    this.root.classList.add(data.action);
    this.root.ariaLabel = data.label;
    if (this.begun && this.begun.addressed.finding !== data.addressed.finding) this.root.blur();
    this.refresh();
  }

  refresh() {
    this.showUnsaved();
    if (this.begun) return;
    const { action, addressed } = this.data;
    const sent = this.pending.findLast((each) => each.action === action && each.finding === addressed.finding);
    this.shown = { ...this.data, ...(sent && { text: sent.text, saved: sent.text }) };
    this.root.value = this.shown.text;
  }

  leave() {
    const text = this.root.value;
    if (!this.begun || text === this.begun.text) return;
    const { action, basis, addressed, saved } = this.begun;
    this.begun = { ...this.begun, text, saved: text };
    this.send(action, { ...basis, page: "investigate", ...addressed, text, was: saved });
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".field");
  (root.panel ??= new Field(root)).update(data);
  return () => root.panel.leave();
}
