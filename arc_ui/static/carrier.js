// Carries the outbox on every page, and shows what Python refused until the analyst closes it.
const told = new Map(); // by session, how many refusals have been shown

function tell(refusal) {
  const board = document.querySelector(".arc-refusals") ?? document.body.appendChild(element("div", "arc-refusals"));
  const notice = Object.assign(element("div"), { role: "alert" });
  const close = Object.assign(element("button", "", "×"), { ariaLabel: "Close", onclick: () => notice.remove() });
  notice.append(element("span", "", refusal), close);
  board.style.fontFamily = getComputedStyle(document.querySelector(".stApp")).fontFamily;
  board.append(notice);
}

export default function (component) {
  const { session, refusals } = component.data;
  outbox.connect(component);
  refusals.slice(told.get(session) ?? 0).forEach(tell);
  told.set(session, refusals.length);
}
