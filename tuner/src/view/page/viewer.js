"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const games = JSON.parse(byId("games").textContent);
  const [SQUARE, WIDTH, MIDDLE] = [45, 360, 55];
  let frames = [];
  let ply = 0;

  function shape(name, attributes) {
    const node = document.createElementNS(byId("board").namespaceURI, name);
    Object.entries(attributes).forEach(([key, value]) => node.setAttribute(key, value));
    return node;
  }

  function drawSquare(man, at, isMoved) {
    const [file, rank] = [at % 8, at >> 3];
    const place = { x: SQUARE * file, y: SQUARE * (7 - rank) };
    const shade = ((file + rank) % 2 ? "light" : "dark") + (isMoved ? " moved" : "");
    const square = shape("rect", { ...place, width: SQUARE, height: SQUARE, class: shade });
    if (man === " ") return [square];
    const side = man === man.toUpperCase() ? "white" : "black";
    return [square, shape("use", { ...place, href: `#man-${man.toLowerCase()}`, class: side })];
  }

  // From a1, with a space for an empty square.
  const menIn = (fen) => [...fen.split(" ")[0].split("/").reverse().join("").replace(/\d/g, (gap) => " ".repeat(gap))];

  function listed([label], at) {
    const text = at > 0 ? label.replace(/^\d+\.\.\. /, "") : label;
    return Object.assign(document.createElement("a"), { textContent: text, onclick: () => show(at + 1) });
  }

  const across = (at) => (WIDTH * at) / (frames.length - 1);

  function show(wanted) {
    ply = Math.max(0, Math.min(frames.length - 1, wanted));
    const [label, fen, score] = frames[ply];
    const [men, before] = [menIn(fen), menIn(frames[Math.max(0, ply - 1)][1])];
    byId("squares").replaceChildren(...men.flatMap((man, at) => drawSquare(man, at, man !== before[at])));
    byId("fen").textContent = fen;
    const [list, current] = [byId("moves"), byId("moves").children[ply - 1]];
    [...list.children].forEach((move) => move.classList.toggle("current", move === current));
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
    byId("move").textContent = score ? `${label}   ${score[1]}` : label;
    byId("cursor").setAttribute("d", `M${across(ply)} 0V${2 * MIDDLE}`);
  }

  function open() {
    frames = games[byId("game").selectedIndex].frames;
    byId("moves").replaceChildren(...frames.slice(1).map(listed));
    let pawns = 0;
    const points = frames.map(([, , score], at) => {
      pawns = score ? score[0] : pawns;
      // Squeezed, so that a won ending does not flatten the opening.
      return `${across(at)} ${MIDDLE * (1 - Math.tanh(pawns / 5))}`;
    });
    byId("curve").setAttribute("d", `M0 ${2 * MIDDLE}L${points.join("L")}V${2 * MIDDLE}z`);
    show(0);
  }

  const moves = { first: () => 0, back: () => ply - 1, next: () => ply + 1, last: () => Infinity };
  const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
  Object.entries(moves).forEach(([id, target]) => (byId(id).onclick = () => show(target())));
  byId("viewer").onkeydown = (event) => {
    if (!keys[event.key] || event.target === byId("game")) return;
    event.preventDefault();
    show(moves[keys[event.key]]());
  };
  byId("scores").onpointerdown = byId("scores").onpointermove = (event) => {
    const { left, width } = byId("scores").getBoundingClientRect();
    if (event.buttons) show(Math.round(((event.clientX - left) / width) * (frames.length - 1)));
  };
  byId("game").onchange = open;
  byId("viewer").hidden = false;
  open();
})();
