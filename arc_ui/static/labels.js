// Each text in at most `room` characters. A long one keeps its start and its end and, where that would make it
// look like another, the places at which the two differ.
function shortened(texts, room) {
  const places = new Map(texts.map((text) => [text, []]));
  const label = (text) => excerpt(text, places.get(text), room);
  for (let round = 0; round < room / 4; round++) {
    const alike = new Map();
    for (const text of places.keys()) alike.set(label(text), [...(alike.get(label(text)) ?? []), text]);
    const clashes = [...alike.values()].filter((clash) => clash.length > 1);
    if (!clashes.length) break;
    for (const clash of clashes) {
      let place = 0;
      while (clash.every((text) => text[place] === clash[0][place])) place++;
      for (const text of clash) places.get(text).push(place);
    }
  }
  return texts.map(label);
}

function excerpt(text, places, room) {
  if (text.length <= room) return text;
  const width = Math.max(1, Math.floor((room - places.length - 1) / (places.length + 2)));
  const kept = (at) =>
    at < width || at >= text.length - width || places.some((place) => at >= place && at < place + width);
  return text.split("").map((letter, at) => (kept(at) ? letter : "…")).join("").replace(/…+/g, "…");
}
