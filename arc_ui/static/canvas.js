const SCENES = new Map(); // by canvas, the last data with a bulky scene, which outlasts a visit to another page

function unpack(Type, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Type(bytes.buffer);
}

// The nodes of a scene, followed by any guests: the selected node's neighbours that the scene lacks.
function joined(scene, guests) {
  const both = (Type, part) => {
    const [first, second] = [scene, guests].map((nodes) => unpack(Type, nodes[part]));
    const all = new Type(first.length + second.length);
    all.set(first);
    all.set(second, first.length);
    return all;
  };
  const [ids, names] = [scene.ids.concat(guests.ids), scene.names.concat(guests.names)];
  const index = new Map(ids.map((id, node) => [id, node]));
  return { ids, names, index, points: both(Float32Array, "points"), degrees: both(Uint32Array, "degrees") };
}

// One graph picture: its scene, its camera, and Python's state with the unacknowledged actions on top.
class GraphView extends Panel {
  constructor(root) {
    super(root);
    Object.assign(this, { canvas: root.querySelector("canvas"), selected: null, lasso: null, hovered: null });
    this.painter = new Painter(this);
    listen(this);
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    root.ontransitionend = () => this.refresh({ links: true }); // canvas.css makes a change of theme a transition
  }

  update(data) {
    this.receive(data);
    this.root.dataset.marking = data.marking;
    this.root.style.height = data.height;
    const before = this.scene?.ids[this.selected];
    if (data.scene && data.bulky) SCENES.set(data.key, data);
    const source = [data, SCENES.get(data.key)].find((each) => each?.scene && each.name === data.name);
    if (source && this.scene?.name !== data.name) this.load({ ...data, scene: source.scene });
    if (data.bulky && outbox.holds[data.key] !== this.scene?.name) {
      outbox.holds[data.key] = this.scene?.name;
      outbox.flush();
    }
    if (this.scene?.name !== data.name) return;
    if (this.guests !== JSON.stringify(data.guests)) this.seat(data.guests);
    Object.assign(this, { data, heat: unpack(Uint8Array, data.heat), ownLinks: unpack(Uint32Array, data.links) });
    this.values = unpack(Float64Array, data.values);
    this.ranks = data.ranks && unpack(Uint32Array, data.ranks);
    this.refresh();
    this.hover(this.hovered);
    if (this.pending.length || this.selected === null || !this.width) return;
    const id = this.scene.ids[this.selected];
    if (id === this.sought) this.approach(this.selected);
    else if (id !== before && !this.onScreen(this.selected)) this.approach(this.selected, 0);
    this.sought = null;
  }

  load({ name, scene, guests, directed, marking }) {
    if (this.scene) this.moved();
    this.scene = { name, directed, own: scene, links: unpack(Uint32Array, scene.links) };
    this.seat(guests);
    const kept = marking && JSON.parse(sessionStorage.getItem("arc-camera"));
    this.chosenCamera = kept?.name === name ? kept.camera : null;
    this.resize();
  }

  seat(guests) {
    Object.assign(this.scene, joined(this.scene.own, guests));
    [this.guests, this.hovered] = [JSON.stringify(guests), null];
  }

  refresh(what) {
    if (!this.data || this.data.name !== this.scene.name) return;
    const { pending } = this;
    [this.status, this.selected] = [unpack(Uint8Array, this.data.status), this.data.selected];
    for (const { action, item, verdict } of pending) {
      const drawn = (item?.nodes ?? []).map((id) => this.scene.index.get(id)).filter((node) => node !== undefined);
      if (["select", "mark"].includes(action) && item.nodes.length === 1) this.selected = drawn[0] ?? this.selected;
      if (action === "choose" && item.what === "group") for (const node of drawn) this.status[node] |= GROUPED;
      if (verdict === undefined) continue;
      const kept = verdict ? FAINT : FAINT | FLAGGED;
      for (const node of drawn) this.status[node] = (this.status[node] & kept) | bitsOf(verdict);
    }
    this.palette = readPalette(this.root);
    this.showUnsaved();
    this.root.querySelector(".legend").replaceChildren(...legendItems(this));
    if (this.notice?.sequence !== outbox.sequence) this.notice = null;
    this.root.querySelector(".remark").textContent = this.notice?.text ?? this.data.remark;
    this.redraw(what);
  }

  // Says what became of a gesture, until the next action.
  tell(text) {
    this.notice = { text, sequence: outbox.sequence };
    this.refresh();
  }

  redraw({ links = false } = {}) {
    if (links) this.painter.links = null;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.data?.name === this.scene?.name) this.painter.paint();
    });
  }

  resize() {
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    if (!this.scene || !this.width) return;
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
      const along = this.scene.points.filter((_, at) => at % 2 === axis).sort();
      return [along[0], along.at(-1)];
    });
    const margin = this.scene.ids.length > FEW ? 28 : 70;
    const scale = Math.min((this.width - margin) / (right - left), (this.height - margin) / (bottom - top), 70);
    this.overview = { x: (left + right) / 2, y: (top + bottom) / 2, scale };
    this.redraw({ links: true });
  }

  get camera() {
    return this.chosenCamera ?? this.overview;
  }

  get radius() {
    return Math.max(1.1, Math.min(8, 0.4 * this.camera.scale, 2.8 + 0.09 * this.camera.scale));
  }

  get tool() {
    return this.data.marking ? this.root.querySelector("[data-tool][aria-pressed=true]").dataset.tool : "inspect";
  }

  look(camera) {
    this.chosenCamera = camera;
    if (this.data.marking) sessionStorage.setItem("arc-camera", JSON.stringify({ name: this.scene.name, camera }));
    this.hover(null);
    this.redraw();
  }

  pan(right, down) {
    const { x, y, scale } = this.camera;
    this.look({ x: x + right / scale, y: y + down / scale, scale });
  }

  zoom(factor, aboutX = this.width / 2, aboutY = this.height / 2) {
    const { x, y, scale: before } = this.camera;
    const scale = Math.min(160, Math.max(this.overview.scale / 2, before * factor));
    const shift = 1 / before - 1 / scale;
    this.look({ x: x + (aboutX - this.width / 2) * shift, y: y + (aboutY - this.height / 2) * shift, scale });
  }

  approach(node, closeness = 24) {
    const [x, y] = this.scene.points.subarray(2 * node);
    this.look({ x, y, scale: Math.max(this.camera.scale, closeness) });
    this.moved();
  }

  point(node) {
    const [{ x, y, scale }, { points }] = [this.camera, this.scene];
    return [(points[2 * node] - x) * scale + this.width / 2, (points[2 * node + 1] - y) * scale + this.height / 2];
  }

  onScreen(node, margin = 0) {
    const [x, y] = this.point(node);
    return x > margin && y > margin && x < this.width - margin && y < this.height - margin;
  }

  nodeAt(x, y) {
    if (!this.data) return null;
    let [nearest, reach] = [null, (this.radius + 6) ** 2];
    for (let node = 0; node < this.scene.ids.length; node++) {
      const [nodeX, nodeY] = this.point(node);
      const distance = (nodeX - x) ** 2 + (nodeY - y) ** 2;
      if (distance < reach) [nearest, reach] = [node, distance];
    }
    return nearest;
  }

  act(action, nodes, fields) {
    this.send(action, { item: { nodes: nodes.map((node) => this.scene.ids[node]) }, pointing: true, ...fields });
  }

  // Whether the picture has moved by itself since just before the gesture began. If so, it marks nothing.
  slipped(began) {
    if (began < this.readyAt) this.tell("Nothing was marked: the picture had just moved.");
    return began < this.readyAt;
  }

  click(node, onlyInspect, began) {
    if (node === null) return;
    const [marking, status] = [!onlyInspect && this.tool !== "inspect", this.status[node]];
    const member = this.groupOf(this.scene.ids[node]);
    if (!marking || member) this.select(this.scene.ids[node], { pointing: true });
    else if (!this.slipped(began)) this.act("mark", [node], { verdict: VERDICTS[status & VERDICT] === this.tool ? "" : this.tool });
    if (marking && member) this.tell("You are judging its group, so the click only shows this node.");
    this.hover(node);
  }

  // A lasso leaves other verdicts alone, and calls no suspect normal. Around nodes that all have its mark, it
  // takes that off.
  markInside(lasso, began) {
    if (this.slipped(began)) return;
    const [pen, mark] = [new OffscreenCanvas(1, 1).getContext("2d"), bitsOf(this.tool)];
    const inside = [...this.scene.ids.keys()].filter((node) => pen.isPointInPath(lasso, ...this.point(node)));
    const having = (verdict) => inside.filter((node) => (this.status[node] & (VERDICT | FAINT)) === verdict);
    const suspect = (node) => this.tool === "normal" && this.status[node] & (FLAGGED | PROVISIONAL);
    const [unjudged, spared] = [having(0), having(0).filter(suspect).length];
    const [nodes, verdict] = unjudged.length ? [unjudged.filter((node) => !suspect(node)), this.tool] : [having(mark), ""];
    if (nodes.length) this.act("mark", nodes, { verdict });
    if (spared) this.tell(`Left out ${counted(spared, "flagged node")}. To call one normal, click it.`);
  }

  hover(node) {
    const tip = this.root.querySelector(".tip");
    this.hovered = node;
    tip.hidden = node === null;
    this.canvas.style.cursor = node === null ? "" : "pointer";
    if (node === null) return;
    const [status, value, links] = [this.status[node], this.values[node], this.scene.degrees[node]];
    const number = (figure, digits = 0) => figure.toLocaleString("en", { maximumFractionDigits: digits });
    const lines = [
      this.scene.names[node] ?? "",
      this.ranks
        ? `Rank ${number(this.ranks[node])} · percentile ${number(Math.floor(100 * value) / 100, 2)}`
        : `${this.data.measure}: ${Number.isNaN(value) ? "none" : number(value, 3)}`,
      counted(links, "neighbour"),
      GLYPHS.filter(([, glyph, mask]) => (status & mask) === glyph).map(([name]) => name).join(" · "),
    ];
    tip.replaceChildren(element("b", "", this.scene.ids[node]), ...lines.map((line) => element("div", "", line)));
    const [x, y] = this.point(node);
    tip.style.left = `${Math.max(4, x + 14 + tip.offsetWidth > this.width ? x - 14 - tip.offsetWidth : x + 14)}px`;
    tip.style.top = `${Math.max(4, Math.min(y + 10, this.height - tip.offsetHeight - 4))}px`;
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".graph");
  (root.view ??= new GraphView(root)).update(data);
}
