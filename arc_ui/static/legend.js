const GLYPHS = [
  ["Flagged", FLAGGED, FLAGGED],
  ["Normal", 1, VERDICT],
  ["Suggested normal", SUGGESTED, SUGGESTED | VERDICT],
  ["Anomalous", 2, VERDICT],
  ["Provisional", PROVISIONAL, PROVISIONAL | VERDICT],
  ["Victim", 128, VERDICT],
  ["Dismissed", 3, VERDICT],
];

// The colour scale, and each glyph that is in the picture.
function legendItems({ palette, status, data }) {
  const swatch = (width, draw) => {
    const canvas = Object.assign(element("canvas"), { width: 2 * width, height: 32 });
    canvas.style.width = `${width}px`;
    const pen = canvas.getContext("2d");
    pen.scale(2, 2);
    draw(pen);
    return canvas;
  };
  const scale = swatch(2 * SHADES, (pen) => {
    for (const [shade, colour] of palette.ramp.entries()) {
      pen.fillStyle = colour;
      pen.fillRect(2 * shade, 4, 2, 8);
    }
  });
  const items = [[element("span", "", data.low), scale, element("span", "", data.high)]];
  if (data.faint.length) {
    const dot = swatch(10, (pen) => {
      Object.assign(pen, { fillStyle: palette.quiet, globalAlpha: 0.45 });
      pen.arc(5, 8, 3, 0, TURN);
      pen.fill();
    });
    items.push([dot, element("span", "", data.faint.length > 1 ? "Other kinds" : data.faint[0])]);
  }
  for (const [name, glyph, mask] of GLYPHS) {
    if (!status.some((bits) => (bits & mask) === glyph)) continue;
    const picture = swatch(16, (pen) => drawGlyph(pen, palette, 8, 8, 4, glyph, palette.ramp[SHADES - 5]));
    items.push([picture, element("span", "", name)]);
  }
  return items.map((parts) => {
    const item = element("div");
    item.append(...parts);
    return item;
  });
}

// The picture with its legend, as on screen, under a title.
function saveImage({ root, canvas, palette, width, height, data }) {
  const top = 32;
  const [frame, legend] = [canvas.getBoundingClientRect(), root.querySelector(".legend")];
  const image = element("canvas");
  [image.width, image.height] = [canvas.width, canvas.height + (top + legend.offsetHeight) * devicePixelRatio];
  const pen = image.getContext("2d");
  pen.fillStyle = palette.paper;
  pen.fillRect(0, 0, image.width, image.height);
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { fillStyle: palette.text, font: `600 15px ${palette.font}`, textBaseline: "middle" });
  pen.fillText(data.title, 10, top / 2, width - 20);
  pen.translate(0, top);
  pen.drawImage(canvas, 0, 0, width, height);
  pen.font = `12px ${palette.font}`;
  for (const part of legend.querySelectorAll("canvas, span")) {
    const box = part.getBoundingClientRect();
    const [x, y] = [box.x - frame.x, box.y - frame.y];
    if (part.tagName === "CANVAS") pen.drawImage(part, x, y, box.width, box.height);
    else pen.fillText(part.textContent, x, y + box.height / 2);
  }
  Object.assign(element("a"), { href: image.toDataURL("image/png"), download: "graph.png" }).click();
}
