const [UNBROKEN, LEGIBLE, LARGEST] = [0.75, 0.85, 1.3]; // scales; the least is taken to keep a flow in one piece
const EDGE = 3; // px around a band

// The flow of the item under review. A click on a box goes to its node, and never marks it.
class Story extends Panel {
  constructor(root) {
    super(root);
    this.drawing = root.querySelector(".drawing");
    this.drawing.onclick = ({ target }) => {
      const box = target.closest("[data-node]");
      if (box) this.select(this.ids[box.dataset.position]);
    };
    root.querySelector(".fit").onclick = () => {
      this.whole = !this.whole;
      this.draw();
    };
    new ResizeObserver(() => this.draw()).observe(root);
  }

  update(data) {
    this.receive(data);
    this.root.querySelector("figcaption").textContent = data.caption;
    Object.assign(this, { ids: data.ids, focus: data.focus });
    if (data.svg === this.svg) return;
    this.svg = data.svg;
    this.draw();
  }

  // As large as fits. A flow that is too long to be legible goes on in a further band, like a line of text.
  draw() {
    const { drawing } = this;
    const [width, height] = [drawing.offsetWidth - 12, drawing.offsetHeight];
    if (!height) return;
    drawing.innerHTML = this.svg; // Python has escaped the analyst's text
    const svg = drawing.firstChild;
    const bands = bandsOf(svg, width / (svg.viewBox.baseVal.width * UNBROKEN <= width ? UNBROKEN : LEGIBLE));
    const [widest, tall] = [Math.max(...bands.map((band) => band[2])), bands.reduce((sum, band) => sum + band[3] + 20, -20)];
    const fitting = Math.min(LARGEST, height / tall);
    const scale = Math.min(width / widest, this.whole || fitting >= UNBROKEN ? fitting : LEGIBLE);
    const [lines, extents] = [element("div"), [...svg.children].map((part) => part.getBBox())];
    for (const band of bands) {
      if (band[0]) lines.append(element("p", "", "Continued: the first column repeats the last one above"));
      const copy = lines.appendChild(svg.cloneNode(true));
      const outside = (_, at) => !overlaps(extents[at], band[0], band[0] + band[2]);
      for (const part of [...copy.children].filter(outside)) part.remove();
      copy.setAttribute("viewBox", band.join(" "));
      copy.style.cssText = `width: ${band[2] * scale}px; height: ${band[3] * scale}px`;
    }
    drawing.replaceChildren(lines);
    const label = this.whole ? "Enlarge" : "Scroll for the rest, or show all";
    Object.assign(this.root.querySelector(".fit"), { hidden: fitting >= UNBROKEN, textContent: label });
    const [frame, focus] = [drawing, lines.querySelector(`[data-position="${this.focus}"]`)].map((part) => part?.getBoundingClientRect());
    drawing.scrollTop = focus ? drawing.scrollTop + focus.top - frame.top - (frame.height - focus.height) / 2 : 0;
  }
}

function overlaps({ x, width }, left, right) {
  return x < right - 2 * EDGE && x + width > left + 2 * EDGE;
}

// View boxes, each at most `room` wide if it can be. One begins with the column of boxes that the last ended on.
function bandsOf(svg, room) {
  const boxesOf = (selector) => [...svg.querySelectorAll(selector)].map((part) => part.getBBox());
  const [columns, parts] = [boxesOf("rect").sort((a, b) => a.x - b.x), boxesOf("rect, text, path")];
  const [bands, end] = [[], svg.viewBox.baseVal.width];
  for (let left = 0, right = 0; right < end; ) {
    const later = columns.filter(({ x }) => x > left + EDGE + 8);
    const last = later.findLast(({ x, width }) => x + width + EDGE - left <= room) ?? later[0];
    right = end - left <= room || last?.x === later.at(-1)?.x ? end : last.x + last.width + EDGE;
    const inside = parts.filter((part) => overlaps(part, left, right));
    const top = Math.min(...inside.map(({ y }) => y), svg.viewBox.baseVal.height) - EDGE;
    bands.push([left, top, right - left, Math.max(...inside.map(({ y, height }) => y + height), top) + EDGE - top]);
    left = last?.x - EDGE;
  }
  return bands;
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".story");
  (root.panel ??= new Story(root)).update(data);
}
