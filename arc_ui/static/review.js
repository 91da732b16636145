const PAUSE = 400; // ms after a key that did nothing, in which the analyst is taken to be still typing
const MOVES = ["judge", "skip", "undo", "redo", "revisit", "find", "hold", "list", "investigate"]; // only Python knows where they lead
const PICKS = ["select", "choose", "mark"];
const QUIET = ["hold", "list", "turn", "view", "suggest"]; // they save nothing

const identity = (card) => card && identityOf(card.item);
const titleOf = ({ title, item: { what, nodes, rows } }) =>
  title ?? (what === "group" ? `Group of ${counted(nodes.length, "node")}` : what === "row" ? `Row ${rows[0]}` : nodes[0]);

// A verdict goes to the card on screen, or is refused in words. It never waits for a card that is yet to come.
class ReviewPanel extends Panel {
  typedAt = -Infinity;

  constructor(root, verdicts) {
    super(root);
    this.part = (name) => root.querySelector(`.${name}`);
    this.note = new NoteField(this.part("note"), this);
    this.buttons = new Map();
    for (const [label, verdict, meaning] of verdicts) {
      this.button("verdicts", label, meaning, (time) => this.decide(label, time, "judge", { verdict }));
    }
    this.button("verdicts", "Skip", "Move on without a verdict", (time) => this.decide("Skip", time, "skip"));
    this.button("history", "Undo", "Take back the last verdict, note or skip", () => this.revert("undo"));
    this.button("history", "Redo", "Repeat what was taken back", () => this.revert("redo"));
    this.part("revisit").onclick = () => this.send("revisit");
    for (const action of ["investigate", "keep"]) {
      this.part(action).onclick = () => this.card && this.send(action, { item: this.cardAt(this.pressedAt).item });
      this.part(action).onpointerdown = this.part(action).onkeydown = (event) => void (this.pressedAt = event.timeStamp);
    }
    this.part("afterthought").onclick = () => {
      this.note.begin(this.decided);
      this.note.field.focus();
    };
    this.part("together").onchange = ({ target: { checked } }) => {
      const { item, group } = this.card;
      const focus = item.focus ?? item.nodes[0];
      this.send("choose", { item: checked ? { what: "group", nodes: group, focus } : { nodes: [focus] } });
    };
    this.keys = new Keys(this, (key, event) => this.press(key, event));
  }

  button(place, label, meaning, act) {
    const button = Object.assign(element("button", "", label), { title: meaning, ariaKeyShortcuts: label[0] });
    button.append(Object.assign(element("kbd", "", label[0]), { ariaHidden: "true" }));
    button.onpointerdown = (event) => (this.pressedAt = event.timeStamp);
    button.onclick = (event) => act(event.detail ? this.pressedAt : event.timeStamp);
    this.part(place).append(button);
    this.buttons.set(label[0], { button, label, act });
  }

  update(data) {
    if (this.data && data.filter !== this.data.filter && focused()?.ariaExpanded === "false") this.keys.takeBack();
    this.receive(data);
    this.data = data;
    this.refresh();
  }

  // Python's card with the pending actions on top, and whether another is about to take its place.
  expected() {
    let [card, moving] = [this.data.card, false];
    const known = [card];
    const cardOf = (item) => known.find((each) => identity(each) === identity({ item }));
    for (const { action, item, text } of this.pending) {
      const inGroup = !moving && card?.item.what === "group" && item?.nodes.some((node) => card.item.nodes.includes(node));
      if (action === "note") {
        known.unshift({ facts: "", badges: [], group: [], ...cardOf(item), item, note: text });
        if (identity(card) === identity(known[0])) card = known[0];
      } else if (MOVES.includes(action) || (action === "mark" && inGroup)) {
        moving = true;
      } else if (PICKS.includes(action) && (item.key || item.what === "row")) {
        moving = true; // whom its verdict goes to is not known here
      } else if (action === "choose" || (PICKS.includes(action) && item.nodes.length === 1 && !inGroup)) {
        const group = item.what === "group" ? item.nodes : [];
        [card, moving] = [cardOf(item) ?? { item, facts: "", badges: [], note: "", group }, false];
      }
    }
    return { card, moving };
  }

  refresh() {
    let { card, moving } = this.expected();
    if (this.pending.some(({ action }) => ["mark", "keep"].includes(action))) this.decided = null; // what is said is no longer about it
    const writing = this.note.card;
    if (writing && (moving || identity(card) !== identity(writing))) {
      if (!this.note.holding) return this.note.hold();
      if (identity(card) !== identity(writing)) card = writing;
    }
    if (identity(card) !== identity(this.card) && this.card !== undefined) this.arrive(card);
    Object.assign(this, { card, moving });
    this.draw();
  }

  arrive(card) {
    [this.before, this.readyAt] = [this.card, 0];
    const picked = this.note.card || card !== this.data.card;
    if (!picked) this.moved(this.data.queued ? GLANCE : 0);
  }

  ready() {
    this.draw();
  }

  // The card that the analyst had before their eyes at that time.
  cardAt(time) {
    return time < this.readyAt && this.data.queued && this.before ? this.before : this.card;
  }

  press(key, event) {
    const [known, typing] = [this.buttons.get(key), event.timeStamp - this.typedAt < PAUSE];
    if (!known) this.typedAt = key === " " && !typing ? this.typedAt : event.timeStamp;
    else if (typing && !event.repeat) this.refuse(known.label, event.timeStamp, "you seem to be typing");
    else if (!event.repeat) known.act(event.timeStamp);
    return Boolean(known);
  }

  decide(label, time, action, fields) {
    if (!this.card && !this.moving) return;
    if (this.moving || time < this.readyAt) return this.refuse(label, time, "the next one was not on screen yet");
    this.decided = this.card;
    this.send(action, { item: this.card.item, ...fields });
  }

  revert(action) {
    // Meant for the key that did nothing, it would take back what came before that.
    if (action === "undo" && this.refused) {
      [this.warning, this.refused] = [`${this.refused} was not recorded. Undo again to go further back.`, null];
      return this.draw();
    }
    this.decided = null;
    this.send(action, { seen: this.data.seen });
  }

  refuse(label, time, why) {
    if (!["Undo", "Redo"].includes(label)) this.refused = label;
    [this.warning, this.typedAt] = [`${label} was not recorded: ${why}.`, time];
    this.draw();
  }

  send(action, fields) {
    if (action !== "hold") this.warning = this.refused = null;
    super.send(action, fields);
  }

  leave() {
    this.note.save();
  }

  draw() {
    const { card, data, part, note, pending } = this;
    const write = (name, text = "") => part(name).textContent !== text && (part(name).textContent = text);
    const [current, waiting] = [identity(card) === identity(data.card), this.moving || performance.now() < this.readyAt];
    const queued = data.filter ? "Next in the filter" : "Next to review";
    write("source", note.card ? "Writing a note on" : !card ? "" : current && data.queued ? queued : "Selected");
    write("tally", data.tally);
    write("title", card ? titleOf(card) : `Nothing is left to review${data.filter ? " in this filter" : ""}`);
    write("name", card?.name);
    write("facts", card?.facts);
    part("keep").hidden = !["pattern", "group"].includes(card?.item.what);
    part("investigate").ariaDisabled = !card;
    part("title").classList.toggle("long", part("title").textContent.length > 28);
    part("badges").replaceChildren(...(card?.badges ?? []).map(([text, colour]) => element("span", colour, text)));
    part("revisit").hidden = Boolean(card) || !data.skipped;

    for (const { button, label } of this.buttons.values()) {
      const possible = { Undo: data.undo, Redo: data.redo }[label];
      button.ariaDisabled = possible === undefined ? waiting || !card : !possible && !pending.length;
    }
    note.field.disabled = !card;
    if (!note.card) note.field.value = card?.note ?? "";
    part("group").style.display = card?.group.length ? "" : "none";
    part("together").checked = card?.item.what === "group";
    write("members", `Judge its group of ${card?.group.length.toLocaleString("en")} as one`);

    write("said", this.warning ?? (pending.some(({ action }) => !QUIET.includes(action)) ? "Saving…" : data.said));
    part("said").classList.toggle("warning", Boolean(this.warning));
    part("said").title = part("said").textContent;
    part("afterthought").hidden = !this.decided || identity(this.decided) === identity(card) || Boolean(this.warning);
    part("afterthought").title = this.decided ? `Write about ${titleOf(this.decided)}` : "";
    this.showUnsaved();
    this.root.getRootNode().host.toggleAttribute("data-ahead", !current); // app.css hides another's reasons
    this.keys.show();
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".review");
  const panel = (root.panel ??= new ReviewPanel(root, data.verdicts));
  panel.update(data);
  return () => {
    if (root.isConnected) return;
    panel.keys.stop();
    panel.note.end();
  };
}
