// A click reads the screen at that moment and asks the server for just that, whatever reruns are under way.
const CHECKED = '[aria-checked="true"]';
const PATIENCE = 30_000; // ms for which a click waits until the verdicts and edits before it are saved

class Downloads {
  constructor(root, { kinds }) {
    this.root = root;
    this.select = root.querySelector("select"); // a finding's own buttons have none
    this.refusal = root.querySelector(".refusal");
    this.neighbours = root.querySelector(".neighbours input");
    for (const button of root.querySelectorAll("button")) button.onclick = () => this.order(button);
    if (!this.select) return;
    this.neighbours.checked = kinds.length > 0; // nodes of one kind may never touch
    this.select.onchange = () => this.choose(this.takes.find(({ key }) => key === this.select.value));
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
    Object.assign(this, { component, takes: data.takes });
    if (!this.select) return;
    const chosen = this.take;
    this.takes = data.takes.some(({ key }) => key === chosen.key) ? data.takes : [...data.takes, chosen];
    const drawn = JSON.stringify(this.takes);
    // Drawing them again would close the list under the pointer.
    if (drawn !== this.drawn) this.select.replaceChildren(...options(this.takes));
    this.drawn = drawn;
    this.select.value = chosen.key;
    this.root.querySelector(".rows").textContent = data.take === chosen.key ? data.rows : "…";
    for (const [file, limit] of Object.entries(data.limits)) {
      Object.assign(this.root.querySelector(`[data-file="${file}"]`), limit);
    }
    if (data.take !== chosen.key) component.setStateValue("take", chosen.key);
  }

  screen() {
    const { data } = this;
    const picker = (selector) => [...document.querySelectorAll(`.st-key-kind_picker ${selector}`)];
    const picked = picker("input")[0]?.value ?? data.kinds[picker("button").findIndex((b) => b.matches(CHECKED))];
    const take = this.takes.find(({ key }) => key === (this.select?.value ?? data.take));
    return {
      case: data.case,
      fingerprint: data.fingerprint,
      kind: picker("*").length ? (picked ?? null) : data.kind,
      cut: shownCut("cut") ?? data.cuts.cut,
      row_cut: shownCut("row_cut") ?? data.cuts.row_cut,
      take: take.key,
      contents: take.contents,
      neighbours: this.neighbours?.checked ?? false,
      name: typed("finding_name"),
      narrative: typed("narrative"),
      case_narrative: caseNarrative(data.draft),
    };
  }

  async order(button) {
    const body = JSON.stringify({ file: button.dataset.file, ...this.screen() });
    if (button.order === body) return; // a double click
    Object.assign(button, { order: body, ariaBusy: true });
    this.refusal.hidden = true;
    try {
      const answer = (await saved()) && (await fetch(this.data.url, { method: "POST", body }));
      if (!answer) this.refuse("Your last change has not been saved yet. Click again when it has.");
      else if (answer.ok) save(await answer.blob(), decodeURIComponent(answer.headers.get("File-Name")));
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

function options(takes) {
  return [...Map.groupBy(takes, ({ heading }) => heading)].flatMap(([label, own]) => {
    const lines = own.map((take) => new Option(take.label, take.key));
    if (!label) return lines;
    const group = Object.assign(document.createElement("optgroup"), { label });
    group.append(...lines);
    return group;
  });
}

// The rule, the label of its field and the text in that field; null if this picker is not on the page.
function shownCut(setting) {
  const picker = document.querySelector(`.st-key-${setting}_picker`);
  const field = picker?.querySelector("input");
  return picker && [picker.querySelector(CHECKED)?.textContent ?? "", field?.ariaLabel ?? null, field?.value ?? ""];
}

// The text of the field in the container with this key, which may be inside a component.
function typed(key) {
  const within = [...document.querySelectorAll(`.st-key-${key}, .st-key-${key} *`)];
  return within.map((each) => (each.shadowRoot ?? each).querySelector("textarea")).find(Boolean)?.value ?? null;
}

// A draft that stands unchanged is drafted anew, for the cut of the click.
function caseNarrative(draft) {
  const text = typed("case_narrative");
  return text === draft ? "" : text;
}

async function saved() {
  const until = performance.now() + PATIENCE;
  while (document.body.hasAttribute("data-unsaved")) {
    if (performance.now() > until) return false;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return true;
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
