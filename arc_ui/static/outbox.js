const LEFT_BEHIND = "arc-unsaved"; // starts the keys in localStorage of what a closed page had not saved
const GLANCE = 250; // ms for which a thing must have been in its place before it can be judged

// The tab's one way to Python. Streamlit drops events that arrive during a slow rerun, but keeps state. So the
// state is every action that Python has not yet acknowledged, each with a sequence number.
class Outbox {
  sender = Math.random().toString(36).slice(2);
  sequence = 0;
  actions = []; // until every panel has been drawn anew with their outcome
  receipt = {};
  holds = {}; // by panel, the name of bulky data that need not be sent again
  panels = new Set();

  constructor() {
    addEventListener("beforeunload", () => this.panels.forEach((panel) => panel.leave())); // while it can send
    addEventListener("pagehide", () => this.leaveBehind());
    setInterval(() => this.retry(), 2000);
  }

  after(receipt) {
    return this.actions.filter(({ sender, sequence }) => sequence > (receipt[sender] ?? 0));
  }

  send(action) {
    this.actions.push({ ...action, sender: this.sender, sequence: ++this.sequence });
    this.flush();
    for (const panel of this.panels) panel.refresh();
  }

  flush() {
    const actions = this.after(this.receipt);
    document.body.toggleAttribute("data-unsaved", actions.length > 0);
    this.setState?.("sent", { actions, holds: { ...this.holds }, at: Date.now() });
  }

  // The carrier is the component whose state this is.
  connect({ data: { session, receipt, case: openCase }, setStateValue }) {
    const restarted = this.session && session !== this.session;
    Object.assign(this, { session, setState: setStateValue });
    Object.assign(this.receipt, receipt);
    if (restarted) this.actions = this.after(this.receipt);
    document.body.toggleAttribute("data-unsaved", this.after(this.receipt).length > 0);
    if (this.adopt(openCase) || restarted) this.flush();
  }

  forget() {
    for (const panel of this.panels) if (!panel.root.isConnected) this.panels.delete(panel);
    const awaited = new Set([this, ...this.panels].flatMap(({ receipt }) => this.after(receipt)));
    this.actions = this.actions.filter((action) => awaited.has(action));
  }

  // State can go missing with a connection.
  retry() {
    const idle = document.querySelector('[data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]');
    const stuck = idle && this.after(this.receipt)[0];
    if (stuck && stuck === this.stuck) this.flush();
    this.stuck = stuck;
  }

  leaveBehind() {
    for (const panel of this.panels) panel.leave();
    const unsaved = this.after(this.receipt);
    for (const id of new Set(unsaved.map((action) => action.case))) {
      const actions = unsaved.filter((action) => action.case === id);
      localStorage.setItem(`${LEFT_BEHIND} ${id} ${Date.now()}`, JSON.stringify(actions));
    }
  }

  adopt(openCase) {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${LEFT_BEHIND} ${openCase} `));
    this.actions.unshift(...keys.sort().flatMap((key) => JSON.parse(localStorage.getItem(key))));
    for (const key of keys) localStorage.removeItem(key);
    return keys.length > 0;
  }
}

const outbox = (window.arcOutbox ??= new Outbox());

// A component that acts. It shows Python's `data` with the `pending` actions of all panels on top, and each
// action that it sends says which case and data that was.
class Panel {
  receipt = { ...outbox.receipt };
  readyAt = 0; // a verdict given before this time was meant for what was there earlier

  constructor(root) {
    this.root = root;
  }

  receive(data) {
    this.basis = data.basis;
    Object.assign(this.receipt, data.receipt);
    outbox.panels.add(this);
    outbox.forget();
  }

  get pending() {
    return outbox.after(this.receipt).filter((action) => action.case === this.basis.case);
  }

  send(action, fields = {}) {
    outbox.send({ action, ...this.basis, ...fields });
  }

  // The group under review, if the node is one of its members.
  groupOf(node) {
    const item = [...outbox.panels].find((panel) => panel.root.isConnected && panel.card)?.card.item;
    return item?.what === "group" && item.nodes.includes(node) ? item : undefined;
  }

  select(node, fields) {
    this.send("select", { item: { nodes: [node] }, within: this.groupOf(node), ...fields });
  }

  // Something else is now in the place that the analyst may be aiming at. The time runs from when it is painted.
  moved(glance = GLANCE) {
    this.readyAt = Infinity;
    this.showUnsaved();
    cancelAnimationFrame(this.painting);
    this.painting = requestAnimationFrame(() => {
      this.readyAt = Math.min(this.readyAt, performance.now() + glance);
      setTimeout(() => this.ready(), glance + 2);
    });
  }

  showUnsaved() {
    this.root.toggleAttribute("data-unsaved", this.pending.length > 0 || performance.now() < this.readyAt);
  }

  ready() {
    this.showUnsaved();
  }

  refresh() {} // the pending actions have changed
  leave() {} // the last chance to send
}

// Equal for two mentions of one node, row, group, pattern or finding.
function identityOf({ what = "node", key, nodes, rows = [] }) {
  return JSON.stringify([what, key || [nodes, rows]]);
}

// Everything shown goes through textContent, so the analyst's text stays text.
function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
