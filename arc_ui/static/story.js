// The flow of the item under review. A click on a box goes to its node, and never marks it.
class Story extends Panel {
  constructor(root) {
    super(root);
    this.drawing = root.querySelector(".drawing");
    this.drawing.onclick = ({ target }) => {
      const box = target.closest("[data-node]");
      if (box) this.select(box.dataset.node);
    };
  }

  update(data) {
    this.receive(data);
    this.root.querySelector("figcaption").textContent = data.caption;
    if (data.svg === this.svg) return;
    this.drawing.innerHTML = this.svg = data.svg; // Python has escaped the analyst's text
    const { width, height } = this.drawing.firstChild.viewBox.baseVal;
    this.drawing.style.cssText = `--width: ${width}px; --ratio: ${width / height}`;
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".story");
  (root.panel ??= new Story(root)).update(data);
}
