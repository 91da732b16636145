function unpack(Type, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Type(bytes.buffer);
}

// One graph picture: its scene, its camera, and Python's state with the unacknowledged clicks on top.
class GraphView {
  constructor(root) {
    Object.assign(this, { root, canvas: root.querySelector("canvas"), selected: null, lasso: null });
    this.outbox = new Outbox(root);
    this.painter = new Painter(this);
    listen(this);
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    root.ontransitionend = () => this.refresh({ links: true }); // canvas.css makes a change of theme a transition
  }

  update(component) {
    const { data } = component;
    this.outbox.receive(component);
    this.root.dataset.marking = data.marking;
    this.root.style.height = data.height;
    if (data.scene && this.scene?.name !== data.name) this.load(data);
    if (Boolean(data.scene) === (this.scene?.name === data.name)) {
      this.outbox.holds = this.scene?.name;
      this.outbox.flush();
    }
    if (this.scene?.name !== data.name) return;
    const before = this.selected;
    Object.assign(this, { data, heat: unpack(Uint8Array, data.heat), ownLinks: unpack(Uint32Array, data.links) });
    this.values = unpack(Float64Array, data.values);
    this.ranks = data.ranks && unpack(Uint32Array, data.ranks);
    this.refresh();
    this.hover(this.hovered);
    if (this.outbox.pending.length || this.selected === null || !this.width) return;
    if (this.finding === this.selected || (this.finding === true && data.found)) this.approach(this.selected);
    else if (before !== this.selected && !this.onScreen(this.selected)) this.approach(this.selected, 0);
    this.finding = null;
  }

  load({ name, scene: { ids, points, links, degrees, directed }, marking }) {
    this.scene = { name, ids, directed, index: new Map(ids.map((id, node) => [id, node])) };
    Object.assign(this.scene, { points: unpack(Float32Array, points), links: unpack(Uint32Array, links) });
    this.scene.degrees = unpack(Uint32Array, degrees);
    this.hovered = null;
    const kept = marking && JSON.parse(sessionStorage.getItem("arc-camera"));
    this.chosenCamera = kept?.name === name ? kept.camera : null;
    this.resize();
  }

  refresh(what) {
    if (!this.data || this.data.name !== this.scene.name) return;
    [this.status, this.selected] = [unpack(Uint8Array, this.data.status), this.data.selected];
    for (const { action, nodes, verdict } of this.outbox.pending) {
      const drawn = nodes.map((id) => this.scene.index.get(id)).filter((node) => node !== undefined);
      if (nodes.length === 1 && drawn.length) this.selected = drawn[0];
      if (action !== "mark") continue;
      for (const node of drawn) this.status[node] = (this.status[node] & FAINT) | VERDICTS.indexOf(verdict);
    }
    this.palette = readPalette(this.root);
    this.root.querySelector(".legend").replaceChildren(...legendItems(this));
    this.root.querySelector(".remark").textContent = this.data.remark;
    this.redraw(what);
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

  act(action, nodes, verdict) {
    this.outbox.send(action, nodes, verdict);
    this.refresh();
  }

  click(node, onlyInspect) {
    if (node === null) return;
    const id = this.scene.ids[node];
    if (onlyInspect || this.tool === "inspect") this.act("select", [id]);
    else this.act("mark", [id], VERDICTS[this.status[node] & VERDICT] === this.tool ? "" : this.tool);
    this.hover(node);
  }

  // A lasso leaves other verdicts alone. Around nodes that all have its mark, it takes that off.
  markInside(lasso) {
    const [pen, mark] = [new OffscreenCanvas(1, 1).getContext("2d"), VERDICTS.indexOf(this.tool)];
    const inside = [...this.scene.ids.keys()].filter((node) => pen.isPointInPath(lasso, ...this.point(node)));
    const having = (verdict) => inside.filter((node) => (this.status[node] & (VERDICT | FAINT)) === verdict);
    const [nodes, verdict] = having(0).length ? [having(0), this.tool] : [having(mark), ""];
    if (nodes.length) this.act("mark", nodes.map((node) => this.scene.ids[node]), verdict);
  }

  find(text) {
    this.finding = this.scene.index.get(text) ?? true;
    this.act("find", [text]);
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
      this.ranks
        ? `Rank ${number(this.ranks[node])} · percentile ${number(Math.floor(100 * value) / 100, 2)}`
        : `${this.data.measure}: ${Number.isNaN(value) ? "none" : number(value, 3)}`,
      `${number(links)} neighbour${links === 1 ? "" : "s"}`,
      GLYPHS.filter(([, glyph, mask]) => (status & mask) === glyph).map(([name]) => name).join(" · "),
    ];
    tip.replaceChildren(element("b", "", this.scene.ids[node]), ...lines.map((line) => element("div", "", line)));
    const [x, y] = this.point(node);
    tip.style.left = `${Math.max(4, x + 14 + tip.offsetWidth > this.width ? x - 14 - tip.offsetWidth : x + 14)}px`;
    tip.style.top = `${Math.max(4, Math.min(y + 10, this.height - tip.offsetHeight - 4))}px`;
  }
}

export default function (component) {
  const root = component.parentElement.querySelector(".graph");
  (root.view ??= new GraphView(root)).update(component);
}
