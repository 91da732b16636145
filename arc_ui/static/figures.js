// Plotly saves a copy of a figure as it is on screen: untitled, see-through, and measured in a web font that
// the image lacks, so that labels are cut off. For the moment of that copy, the figure is dressed for paper.
const WIDTH = 900;
const LINE = 130; // characters

function dress(figure) {
  const options = figure._context.toImageButtonOptions;
  const { layout, _fullLayout: drawn } = figure;
  const headings = [...document.querySelectorAll("h3")];
  const heading = headings.findLast((h) => h.compareDocumentPosition(figure) & Node.DOCUMENT_POSITION_FOLLOWING);
  const text = (selector) => document.querySelector(selector)?.textContent;
  const basis = options.subtitle ?? text(".st-key-basis p") ?? text(".st-key-guidance p")?.match(/Ranked by [^.]*/)[0] ?? "";
  const lines = basis.replace(/\s+/g, " ").match(new RegExp(`\\S.{0,${LINE}}(?= |$)`, "g")) ?? [];
  const room = 50 + 16 * lines.length;
  const page = getComputedStyle(document.querySelector(".stApp"));
  const inPlainFont = (key, value) => (key === "family" ? "Arial, Helvetica, sans-serif" : value);
  figure.layout = {
    ...layout,
    template: JSON.parse(JSON.stringify(layout.template ?? {}, inPlainFont)),
    font: { ...layout.font, family: inPlainFont("family") },
    paper_bgcolor: page.backgroundColor,
    margin: { ...layout.margin, t: drawn._size.t + room, l: drawn._size.l + 40, r: drawn._size.r + 24, b: drawn._size.b + 24 },
    title: {
      text: literal(options.title ?? heading?.textContent ?? ""),
      subtitle: { text: lines.map(literal).join("<br>"), font: { size: 12, color: page.color } },
      font: { size: 17, color: page.color },
      ...{ x: 16 / WIDTH, xanchor: "left", y: 1 - 26 / (drawn.height + room + 24), yanchor: "auto", pad: { t: 0 } },
    },
  };
  Object.assign(options, { width: Math.max(drawn.width + 64, WIDTH), height: drawn.height + room + 24 });
  return () => (figure.layout = layout);
}

function literal(text) {
  return Object.assign(document.createElement("span"), { textContent: text }).innerHTML;
}

export default function () {
  const beforeSaving = ({ target }) => {
    const figure = target.closest?.('.modebar-btn[data-title^="Download"]')?.closest(".js-plotly-plot");
    if (figure) setTimeout(dress(figure));
  };
  document.addEventListener("click", beforeSaving, true);
  return () => document.removeEventListener("click", beforeSaving, true);
}
