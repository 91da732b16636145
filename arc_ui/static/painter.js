// The bits of a node's status, as in canvas.py.
const VERDICTS = { 0: "", 1: "normal", 2: "anomalous", 3: "dismissed", 128: "victim" };
const bitsOf = (verdict) => Number(Object.keys(VERDICTS).find((bits) => VERDICTS[bits] === verdict));
const [VERDICT, FLAGGED, SUGGESTED, PROVISIONAL, FAINT, GROUPED] = [131, 4, 8, 16, 32, 64];
const SHADES = 24;
const FEW = 160; // nodes in sight, up to which each can be drawn large and named
const SPARSE = 40; // and up to which there is room for names beside the ids
const TURN = 2 * Math.PI;

function readPalette(root) {
  const style = getComputedStyle(root);
  const read = (name) => style.getPropertyValue(`--st-${name}-color`).trim();
  const [text, paper, primary, green, red, orange] = ["text", "background", "primary", "green", "red", "orange"].map(read);
  const quiet = `color-mix(in oklab, #7189b3 72%, ${paper})`;
  const ramp = Array.from({ length: SHADES }, (_, shade) => {
    const heat = shade / (SHADES - 1);
    return heat < 0.6
      ? `color-mix(in oklab, #f2ae3c ${(heat / 0.6) * 100}%, ${quiet})`
      : `color-mix(in oklab, ${red} ${((heat - 0.6) / 0.4) * 100}%, #f2ae3c)`;
  });
  return { text, paper, primary, green, red, orange, quiet, ramp, link: "#808ca0", font: style.fontFamily };
}

// One node with a status. Squares are normal examples, diamonds anomalous ones, triangles victims; hollow means suggested.
function drawGlyph(pen, palette, x, y, radius, status, colour) {
  const verdict = VERDICTS[status & VERDICT];
  const r = Math.max(radius, 3.4);
  let [fill, line, width] = [colour, palette.text, 1.1];
  pen.beginPath();
  if (verdict === "normal" || (!verdict && status & SUGGESTED)) {
    pen.rect(x - r - 1, y - r - 1, 2 * r + 2, 2 * r + 2);
    [fill, line, width] = verdict ? [palette.green, palette.paper, 1.2] : [palette.paper, palette.green, 1.8];
  } else if (verdict === "anomalous" || (!verdict && status & PROVISIONAL)) {
    for (const [dx, dy] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) pen.lineTo(x + dx * 1.75 * r, y + dy * 1.75 * r);
    pen.closePath();
    [fill, line, width] = verdict ? [palette.red, palette.text, 1.2] : [palette.paper, palette.red, 1.8];
  } else if (verdict === "victim") {
    for (const [dx, dy] of [[-1.5, -1.1], [1.5, -1.1], [0, 1.5]]) pen.lineTo(x + dx * r, y + dy * r);
    pen.closePath();
    fill = palette.orange;
  } else if (verdict === "dismissed") {
    for (const side of [-1, 1]) {
      pen.moveTo(x - r, y - side * r);
      pen.lineTo(x + r, y + side * r);
    }
    [line, width] = ["#8a94a6", 2];
  } else {
    pen.arc(x, y, Math.max(radius * 1.1, 3), 0, TURN);
  }
  Object.assign(pen, { fillStyle: fill, strokeStyle: line, lineWidth: width });
  pen.fill();
  pen.stroke();
}

// Draws a view's scene. Links are slow to draw, so they are kept as a picture until the camera rests.
class Painter {
  constructor(view) {
    this.view = view;
    this.pen = view.canvas.getContext("2d");
    this.links = null;
  }

  paint() {
    const { view, pen } = this;
    const { canvas, palette, width, height, scene } = view;
    if (!scene || !width) return;
    const size = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.fillStyle = palette.paper;
    pen.fillRect(0, 0, width, height);
    this.paintLinks();
    const opacity = Math.min(0.6, 8 / Math.sqrt(view.ownLinks.length)); // a hub's would hide the graph
    if (view.selected === view.data.selected) this.strokeLinks(pen, view.ownLinks, palette.primary, opacity, true);
    const visible = scene.ids.map((_, node) => node).filter((node) => view.onScreen(node, -20));
    this.paintNodes(visible);
    this.paintLabels(visible);
    if (view.lasso) this.paintLasso();
  }

  paintLinks() {
    const { camera, scene, palette, canvas, width, height } = this.view;
    const moved = this.links && ["x", "y", "scale"].some((part) => this.links.camera[part] !== camera[part]);
    if (!this.links || (moved && scene.links.length < 3000)) {
      const picture = new OffscreenCanvas(canvas.width, canvas.height);
      const pen = picture.getContext("2d");
      pen.scale(devicePixelRatio, devicePixelRatio);
      const crowding = Math.sqrt(scene.links.length) * Math.max(1, scene.links.length / scene.ids.length / 6);
      const opacity = Math.min(0.7, Math.max(0.1, (5.5 * Math.sqrt(camera.scale)) / crowding));
      this.strokeLinks(pen, scene.links, palette.link, opacity, camera.scale > 22 || scene.links.length < 300);
      this.links = { picture, camera: { ...camera } };
    } else if (moved) {
      clearTimeout(this.resting);
      this.resting = setTimeout(() => this.view.redraw({ links: true }), 160);
    }
    const { picture, camera: then } = this.links;
    const zoom = camera.scale / then.scale;
    const left = (width * (1 - zoom)) / 2 + (then.x - camera.x) * camera.scale;
    const top = (height * (1 - zoom)) / 2 + (then.y - camera.y) * camera.scale;
    this.pen.drawImage(picture, left, top, width * zoom, height * zoom);
  }

  strokeLinks(pen, links, colour, opacity, arrows) {
    const { view } = this;
    const [gap, head] = [view.radius + 2.5, Math.min(7, view.radius + 2)];
    pen.save();
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, globalAlpha: opacity, lineWidth: Math.min(1.1, 0.5 + opacity) });
    for (let link = 0; link < links.length; link += 2) {
      const [[x0, y0], [x1, y1]] = [view.point(links[link]), view.point(links[link + 1])];
      if (Math.max(x0, x1, 0) * Math.max(y0, y1, 0) === 0) continue;
      if (Math.min(x0, x1) > view.width || Math.min(y0, y1) > view.height) continue;
      pen.beginPath();
      pen.moveTo(x0, y0);
      pen.lineTo(x1, y1);
      pen.stroke();
      if (!arrows || !view.scene.directed || !view.onScreen(links[link + 1])) continue;
      const length = Math.hypot(x1 - x0, y1 - y0);
      const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
      pen.beginPath();
      pen.moveTo(x1 - dx * gap, y1 - dy * gap);
      for (const side of [-0.45, 0.45]) {
        pen.lineTo(x1 - dx * (gap + head) + side * dy * head, y1 - dy * (gap + head) - side * dx * head);
      }
      pen.fill();
    }
    pen.restore();
  }

  paintNodes(visible) {
    const { view, pen } = this;
    const { palette, status, heat, radius } = view;
    const shade = (node) => Math.round((heat[node] / 255) * (SHADES - 1));
    const special = (node) => status[node] & ~(FAINT | GROUPED);
    const layers = Array.from({ length: SHADES + 1 }, () => []);
    for (const node of visible) if (!special(node)) layers[status[node] & FAINT ? 0 : shade(node) + 1].push(node);
    // A few ranked nodes would be lost among many of the other kind.
    const ranked = visible.length - layers[0].length <= FEW ? Math.max(radius, 4) : radius;
    for (const [level, nodes] of layers.entries()) {
      Object.assign(pen, { fillStyle: palette.ramp[level - 1] ?? palette.quiet, globalAlpha: level ? 1 : 0.45 });
      for (const node of nodes) {
        pen.beginPath();
        pen.arc(...view.point(node), level ? ranked : 0.75 * radius, 0, TURN);
        pen.fill();
      }
    }
    const ring = (node, gap, width) => {
      Object.assign(pen, { strokeStyle: palette.primary, lineWidth: width });
      pen.beginPath();
      pen.arc(...view.point(node), Math.max(radius, 3.4) + gap, 0, TURN);
      pen.stroke();
    };
    for (const node of visible.filter(special).sort((a, b) => (status[a] !== FLAGGED) - (status[b] !== FLAGGED))) {
      drawGlyph(pen, palette, ...view.point(node), radius, status[node], palette.ramp[shade(node)]);
    }
    for (const node of visible) if (status[node] & GROUPED) ring(node, 3.5, 1.5);
    if (view.selected !== null) ring(view.selected, 6, 2.5);
  }

  // As many ids as fit without touching: the selected node's, then the highest scores'.
  paintLabels(visible) {
    const { view, pen } = this;
    const few = [visible, visible.filter((node) => !(view.status[node] & FAINT))].find((nodes) => nodes.length <= FEW);
    const named = [...(few ?? [])].sort((a, b) => view.heat[b] - view.heat[a]);
    const boxes = named.map((node) => view.point(node)).map(([x, y]) => [x - 4, y - 4, x + 4, y + 4]);
    Object.assign(pen, { font: `11px ${view.palette.font}`, textAlign: "center", textBaseline: "top" });
    Object.assign(pen, { fillStyle: view.palette.text, strokeStyle: view.palette.paper, lineWidth: 3 });
    const ids = shortened([view.selected, ...named].map((node) => view.scene.ids[node] ?? ""), 22);
    const nameOf = (node) => ((node === view.selected || visible.length <= SPARSE) && view.scene.names[node]) || "";
    const labels = [view.selected, ...named].map((node, turn) => `${ids[turn]} ${excerpt(nameOf(node), [], 24)}`.trim());
    for (const [turn, node] of [view.selected, ...named].entries()) {
      if (node === null || (turn && node === view.selected) || !view.onScreen(node)) continue;
      const [label, [middle, centre]] = [labels[turn], view.point(node)];
      const [gap, half] = [Math.max(view.radius, 4) + (turn ? 4 : 10), pen.measureText(label).width / 2 + 2];
      // Wholly inside the picture.
      const x = Math.max(half, Math.min(middle, view.width - half));
      const y = centre + gap + 12 > view.height ? centre - gap - 12 : centre + gap;
      if (turn && boxes.some((b) => x - half < b[2] && x + half > b[0] && y < b[3] && y + 12 > b[1])) continue;
      boxes.push([x - half, y, x + half, y + 12]);
      pen.strokeText(label, x, y);
      pen.fillText(label, x, y);
    }
  }

  paintLasso() {
    const { pen, view } = this;
    pen.save();
    Object.assign(pen, { strokeStyle: view.palette.primary, fillStyle: view.palette.primary, lineWidth: 1.5 });
    pen.stroke(view.lasso);
    pen.globalAlpha = 0.1;
    pen.fill(view.lasso);
    pen.restore();
  }
}
