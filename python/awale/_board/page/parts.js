// The board's elements. Text from Python goes in as text, and only its pictures as markup.

const SVG = "http://www.w3.org/2000/svg";
const SIDES = ["South", "North"];

function element(parent, tag, attributes, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  child.textContent = text;
  return child;
}

// Whether the focus is within `node`, even in a shadow root (marimo), which `document` cannot see.
function hasFocus(node) {
  return node.contains(node.getRootNode().activeElement);
}

// Returns the root, and each element of the template by its first class, without the prefix.
function build(el) {
  const root = element(el, "div", {
    // The "ignore" classes stop a notebook from typesetting a comment that holds dollar signs.
    class: "awale tex2jax_ignore mathjax_ignore",
    tabindex: 0,
    role: "group",
    "aria-label": "Mancala board. Press a pit's letter to play it.",
  });
  root.innerHTML = TEMPLATE;
  const parts = { root };
  for (const part of root.querySelectorAll("[class^=awale-]")) {
    parts[part.classList[0].replace("awale-", "")] = part;
  }
  return parts;
}

// Python draws each picture twice: for a board that lies, and for one that stands upright.
function fitting({ root }, pictures) {
  return pictures[Number(root.classList.contains("awale-upright"))];
}

function pitElement(picture, row, index) {
  return picture.querySelector(`[data-row="${row}"][data-index="${index}"]`);
}

// Leaves alone the options that are right already, since the menu may be open, or very long.
function fillMenu(menu, names, chosen) {
  menu.length = Math.min(menu.length, names.length);
  const options = [...menu.options];
  for (const [at, name] of names.entries()) {
    if (!options[at]) element(menu, "option", {}, name);
    else if (options[at].textContent !== name) options[at].textContent = name;
  }
  menu.selectedIndex = chosen;
}

function fill(parts, view) {
  const { root, picture, status, graph } = parts;
  const focused = root.getRootNode().activeElement;
  const hadFocus = hasFocus(root);
  root.classList.toggle("awale-retrying", view.retrying);
  root.classList.toggle("awale-editing", Boolean(view.editor));
  root.setAttribute("aria-busy", view.busy);
  picture.innerHTML = fitting(parts, view.svg);
  const { width, height } = picture.firstChild.viewBox.baseVal;
  root.style.setProperty("--board-ratio", width / height);
  for (const index of view.pits) {
    const pit = pitElement(picture, view.row, index);
    pit.setAttribute("role", "button");
    pit.setAttribute("tabindex", 0);
    pit.dataset.action = "play";
  }
  status.textContent = view.status;
  status.classList.toggle("awale-error", view.error);
  status.classList.toggle("awale-over", view.over);
  parts.title.textContent = view.title;
  parts.file.textContent = view.file;
  // The buttons of moves have a `tabindex`, and are made anew for each view.
  // Use `aria-disabled`, because `disabled` would throw the keyboard's focus off the board.
  for (const button of root.querySelectorAll("button[data-action]:not([tabindex])")) {
    const { action } = button.dataset;
    const isOffered = view.actions.includes(action === "copy" ? "save" : action);
    button.setAttribute("aria-disabled", !isOffered);
    button.hidden = !isOffered && button.classList.contains("passing");
    if (action === "analyse") button.setAttribute("aria-pressed", view.analysing);
    if (action === "mark") button.setAttribute("aria-pressed", button.innerText === view.note.mark);
  }
  fillMenu(parts.opponent, view.opponents, view.chosen);
  fillMenu(parts.games, view.games, view.game);
  parts.opponent.disabled = parts.games.disabled = !view.actions.includes("pick");

  graph.innerHTML = view.graph ? fitting(parts, view.graph) : "";
  for (const point of graph.querySelectorAll("[data-move]")) {
    Object.assign(point.dataset, { action: "jump", index: point.dataset.move });
    point.setAttribute("aria-current", Number(point.dataset.move) === view.index);
  }
  fillMoves(parts.moves, view);
  // Keep the focus on the board if the element that had it has been replaced or hidden.
  if (hadFocus && !focused.getClientRects().length) root.focus({ preventScroll: true });
}
