// A click reads the screen at that moment and asks the server for just that, whatever reruns are under way.
class Downloads {
  constructor(root, { kinds }) {
    this.root = root;
    this.select = root.querySelector("select");
    this.refusal = root.querySelector(".refusal");
    this.neighbours = root.querySelector(".neighbours input");
    this.neighbours.checked = kinds.length > 0; // nodes of one kind may never touch
    this.select.onchange = () => this.choose(this.takes[this.select.selectedIndex]);
    for (const button of root.querySelectorAll("button")) button.onclick = () => this.order(button);
  }

  // The choice lives here and not in Python, so that no rerun, refresh or restart can widen it.
  get take() {
    return JSON.parse(sessionStorage.getItem(`arc-take-${this.data.case}`)) ?? this.data.takes[0];
  }

  choose(take) {
    sessionStorage.setItem(`arc-take-${this.data.case}`, JSON.stringify(take));
    this.refusal.hidden = true;
    this.component.setStateValue("take", take.key);
  }

  draw(component) {
    const data = (this.data = component.data);
    const chosen = this.take;
    this.component = component;
    this.takes = data.takes.some(({ key }) => key === chosen.key) ? data.takes : [...data.takes, chosen];
    const drawn = JSON.stringify(this.takes);
    // Drawing them again would close the list under the pointer.
    if (drawn !== this.drawn) this.select.replaceChildren(...this.takes.map((t) => new Option(t.label, t.key)));
    this.drawn = drawn;
    this.select.value = chosen.key;
    this.root.querySelector(".rows").textContent = data.take === chosen.key ? data.rows : "…";
    for (const [file, limit] of Object.entries(data.limits)) {
      Object.assign(this.root.querySelector(`[data-file="${file}"]`), limit);
    }
    if (data.take !== chosen.key) component.setStateValue("take", chosen.key);
  }

  screen() {
    const checked = '[aria-checked="true"]';
    const picker = (selector) => [...document.querySelectorAll(`.st-key-kind_picker ${selector}`)];
    const kind = picker("input")[0]?.value ?? this.data.kinds[picker("button").findIndex((b) => b.matches(checked))];
    const field = document.querySelector(".st-key-cut_picker input");
    const take = this.takes[this.select.selectedIndex];
    return {
      case: this.data.case,
      fingerprint: this.data.fingerprint,
      kind: kind ?? null,
      rule: document.querySelector(`.st-key-cut_picker ${checked}`)?.textContent ?? "",
      field: field?.ariaLabel ?? null,
      number: field?.value ?? "",
      take: take.key,
      contents: take.contents,
      neighbours: this.neighbours.checked,
    };
  }

  async order(button) {
    const body = JSON.stringify({ file: button.dataset.file, ...this.screen() });
    if (button.order === body) return; // a double click
    Object.assign(button, { order: body, ariaBusy: true });
    this.refusal.hidden = true;
    try {
      const answer = await fetch(this.data.url, { method: "POST", body });
      if (answer.ok) save(await answer.blob(), decodeURIComponent(answer.headers.get("File-Name")));
      else if ([400, 409].includes(answer.status)) this.refuse(await answer.text());
      else this.refuse("The file could not be made. Reload the page, and click again.");
    } catch {
      this.refuse("ARC Workbench does not answer. Start it again, and click again.");
    }
    if (button.order === body) Object.assign(button, { order: null, ariaBusy: false });
  }

  refuse(reason) {
    const text = `Nothing was downloaded. ${reason}`;
    if (!this.root.isConnected) return alert(text); // the analyst has gone on to another page
    Object.assign(this.refusal, { textContent: text, hidden: false });
    this.component.setTriggerValue("refused", true); // brings the page up to date
  }
}

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export default function (component) {
  const root = component.parentElement.querySelector(".downloads");
  root.downloads ??= new Downloads(root, component.data);
  root.downloads.draw(component);
}
