const LEGIBLE = 0.66; // the smallest scale at which the picture is fitted unasked

// The flow picture. Python draws it, and escapes all text in it.
class FlowView extends Panel {
  constructor(root) {
    super(root);
    const [sheet, menu, zoom] = [".sheet", ".menu", ".zoom"].map((part) => root.querySelector(part));
    Object.assign(this, { sheet, menu, zoom });
    sheet.onclick = (event) => this.choose(event.target.closest(".node"));
    sheet.onscroll = () => this.close();
    root.onkeydown = (event) => {
      if (event.key === "Escape") this.close();
      if (event.key !== "Enter" || !event.target.matches(".node")) return;
      event.preventDefault();
      this.choose(event.target);
    };
    menu.addEventListener("focusout", (event) => menu.contains(event.relatedTarget) || this.close());
    menu.onpointerdown = (event) => event.preventDefault(); // the menu keeps the focus
    zoom.onclick = () => this.fit(!this.fitted);
    new ResizeObserver(() => this.fit(this.asked)).observe(root);
  }

  update(data) {
    this.receive(data);
    const changed = data.svg !== this.data?.svg;
    this.data = data;
    // What was opened from a table far down the page is introduced at the top.
    if (window.arcInquiry !== data.addressed.inquiry) document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
    window.arcInquiry = data.addressed.inquiry;
    this.root.querySelector(".caption").textContent = `${data.caption} Click a box for more.`;
    if (changed) {
      this.sheet.innerHTML = data.svg;
      this.fit();
    }
    for (const box of this.sheet.querySelectorAll(".node")) {
      box.tabIndex = 0;
      box.classList.toggle("pinned", data.pinned.includes(data.ids[box.dataset.position]));
    }
    this.refresh();
  }

  refresh() {
    this.showUnsaved();
  }

  fit(asked) {
    const svg = this.sheet.firstElementChild;
    if (!svg) return;
    const { width } = svg.viewBox.baseVal;
    const scale = Math.min(1, (this.root.clientWidth - 18) / width);
    Object.assign(this, { asked, fitted: asked ?? scale >= LEGIBLE });
    svg.style.width = `${Math.floor(width * (this.fitted ? scale : asked === false ? 1 : 0.85))}px`;
    Object.assign(this.zoom, { hidden: scale > 0.9, textContent: this.fitted ? "Enlarge" : "Fit" });
  }

  // The menu belongs to the node and the picture that it was opened on, whatever is drawn meanwhile.
  choose(box) {
    if (!box) return;
    const { ids, pinned, directed, addressed, basis } = this.data;
    const nodes = [ids[box.dataset.position]];
    const button = ([label, action, fields]) => {
      const onclick = () => {
        this.send(action, { ...basis, page: "investigate", ...addressed, nodes, ...fields });
        this.close();
      };
      return Object.assign(element("button", "", label), { role: "menuitem", onclick });
    };
    const ways = directed ? { "Expand back": false, "Expand forward": true } : { Expand: true };
    const groups = [
      [
        ...Object.entries(ways).map(([label, forward]) => [label, "expand", { forward }]),
        ["Hide", "hide"],
        pinned.includes(nodes[0]) ? ["Unpin", "unpin"] : ["Pin", "pin"],
        ["Open", "open"],
        ...(addressed.finding ? [["Remove", "remove"]] : []),
      ],
      Object.entries({ Anomalous: "anomalous", Victim: "victim", Normal: "normal", "No verdict": "" }).map(
        ([label, given]) => [label, "give", { given }],
      ),
    ].map((entries) => {
      const group = element("div");
      group.append(...entries.map(button));
      return group;
    });
    this.menu.replaceChildren(element("b", "", box.querySelector("title").textContent), ...groups);
    const [frame, { left, bottom }] = [this.root, box].map((each) => each.getBoundingClientRect());
    this.menu.style.left = `${Math.max(0, Math.min(left - frame.left, frame.width - 262))}px`;
    this.menu.style.top = `${bottom - frame.top + 4}px`;
    this.menu.hidden = false;
    this.menu.querySelector("button").focus();
    box.classList.add("chosen");
  }

  close() {
    this.menu.hidden = true;
    this.sheet.querySelector(".chosen")?.classList.remove("chosen");
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".flow");
  (root.panel ??= new FlowView(root)).update(data);
}
