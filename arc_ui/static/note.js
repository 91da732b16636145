// The note. From the first focus to the last it belongs to one card, which the panel goes on showing. However
// the writing ends, the text is sent.
class NoteField {
  card = null;

  constructor(field, panel) {
    Object.assign(this, { field, panel });
    field.onfocus = (event) => this.begin(panel.cardAt(event.timeStamp));
    // On a switch to another window the field keeps the focus, and the writing goes on.
    field.onblur = () => (focused() === field ? this.save() : this.end());
    field.onkeyup = (event) => event.stopPropagation();
    field.onkeydown = (event) => {
      event.stopPropagation(); // Streamlit has letter keys of its own
      if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
      event.preventDefault();
      panel.root.focus({ preventScroll: true });
    };
  }

  begin(card) {
    if (this.card || !card) return;
    Object.assign(this, { card, was: card.note, holding: false });
    if (this.field.value !== card.note) this.field.value = card.note;
    this.panel.refresh();
  }

  // Has Python stay on the card too, so that the reasons below are its own.
  hold() {
    if (this.holding) return;
    this.holding = true;
    this.panel.send("hold", { item: this.card.item });
  }

  save() {
    const [{ card, was }, text] = [this, this.field.value.trim()];
    if (!card || text === was.trim()) return;
    this.was = text;
    this.panel.send("note", { item: card.item, text, was });
  }

  end() {
    if (!this.card) return;
    this.save();
    this.card = null;
    if (this.holding) this.panel.send("hold");
    this.panel.refresh();
  }
}
