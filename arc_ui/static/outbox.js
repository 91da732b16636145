// Streamlit drops events that arrive during a slow rerun, but keeps state. So the state is every action that
// Python has not yet acknowledged, each with a sequence number.
class Outbox {
  client = Math.random().toString(36).slice(2);
  pending = [];
  sequence = 0;
  holds = null; // names bulky data that need not be sent again

  constructor(root) {
    this.root = root;
  }

  receive({ data: { receipt }, setStateValue }) {
    this.setState = setStateValue;
    if (receipt.client === this.client) this.pending = this.pending.filter((a) => a.sequence > receipt.sequence);
    const restarted = this.session && this.session !== receipt.session;
    this.session = receipt.session;
    this.root.toggleAttribute("data-unsaved", this.pending.length > 0);
    if (restarted) this.flush();
  }

  send(action, nodes, verdict = null) {
    this.pending.push({ sequence: ++this.sequence, action, nodes, verdict });
    this.root.toggleAttribute("data-unsaved", true);
    this.flush();
  }

  flush() {
    const { client, session, holds, pending } = this;
    this.setState("outbox", { client, session, holds, pending: [...pending] });
  }
}

// Everything shown goes through textContent, so the analyst's text stays text.
function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}
