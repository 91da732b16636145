const FIELDS = "textarea, select, [contenteditable], [role=listbox], [role=option], input:not([type=checkbox], [type=radio])";
const MENUS = '[data-testid="stPopover"] [aria-expanded="true"], [aria-modal="true"]';

function focused() {
  let focus = document.activeElement;
  while (focus?.shadowRoot?.activeElement) focus = focus.shadowRoot.activeElement;
  return focus;
}

// The page's letter keys. They work wherever the focus is, except where letters mean something else.
class Keys {
  constructor(panel, press) {
    this.panel = panel;
    const { signal } = (this.listening = new AbortController());
    const hear = (event) => {
      if (!panel.root.isConnected) return this.stop();
      if (event.key === "Escape" && !event.composedPath().some((each) => each.host)) this.takeBack();
      if (this.off || event.ctrlKey || event.metaKey || event.altKey || event.key?.length !== 1) return;
      if (!press(event.key.toUpperCase(), event)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    addEventListener("keydown", hear, { capture: true, signal });
    addEventListener("focusin", () => this.show(), { signal });
    this.watch = setInterval(() => this.show(), 150); // a menu, or focus inside another component, gives no sign
  }

  get off() {
    if (document.querySelector(MENUS)) return "Keys off in a menu. Esc closes it";
    if (focused() === this.panel.note.field) return "Keys off. Enter saves the note";
    return focused()?.matches(FIELDS) ? "Keys off in a field. Esc leaves it" : "";
  }

  show() {
    const [{ root }, off] = [this.panel, this.off];
    const [sign, text] = [root.querySelector(".keys"), off || "Keys on"];
    root.toggleAttribute("data-keys-off", Boolean(off));
    if (sign.textContent !== text) sign.textContent = text;
  }

  // From a field of Streamlit's. After its own handlers, which may close a list first.
  takeBack() {
    if (document.querySelector(MENUS)) return;
    setTimeout(() => focused()?.matches(FIELDS) && this.panel.root.focus({ preventScroll: true }));
  }

  stop() {
    this.listening.abort();
    clearInterval(this.watch);
  }
}
