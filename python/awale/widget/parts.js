// The board's elements. Text from the kernel goes in as text, and only its pictures and
// its table of values as markup.

const BARS = [
  [
    ["first", "«", "First position"],
    ["back", "‹", "Step back"],
    ["forward", "›", "Step forward"],
    ["last", "»", "Latest position"],
    ["flip", "Flip"],
    ["undo", "Undo"],
    ["go", "Engine, move"],
    ["hint", "Hint"],
    ["analyse", "Analysis"],
  ],
  [
    ["new", "New game"],
    ["edit", "Set up", "Set up a position"],
    ["resign", "Resign"],
    ["agree", "Agree to end"],
    ["review", "Review"],
    ["save", "Save", "Save the record"],
  ],
  [
    ["line", "Show the better line"],
    ["retry", "Retry my mistakes"],
    ["answer", "Show the answer"],
    ["next", "Next mistake"],
    ["stop", "Back to the game"],
  ],
];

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

function addButtons(bar, buttons) {
  return buttons.map(([action, text, label = text]) => {
    const names = { "data-action": action, "aria-label": label, title: label };
    return element(bar, "button", { type: "button", ...names }, text);
  });
}

function build(el) {
  const root = element(el, "div", {
    // The "ignore" classes stop a notebook from typesetting a comment that holds dollar signs.
    class: "awale tex2jax_ignore mathjax_ignore",
    tabindex: 0,
    role: "group",
    "aria-label": "Mancala board. Press a pit's letter to play it.",
  });
  const [main, side] = ["main", "side"].map((name) =>
    element(root, "div", { class: `awale-${name}` }),
  );
  const picture = element(main, "div", { class: "awale-picture" });
  const bars = [main, side].map((parent) => element(parent, "div", { class: "awale-bar" }));
  const menu = element(bars[1], "select", { "aria-label": "Opponent", title: "Opponent" });
  const editor = element(main, "div", { class: "awale-editor" });
  const status = element(main, "div", { class: "awale-status", role: "status" });
  bars.push(element(main, "div", { class: "awale-bar awale-lesson" }));
  const buttons = BARS.flatMap((bar, at) => addButtons(bars[at], bar));
  const graph = element(main, "div", { class: "awale-graph" });
  const values = element(side, "div", { class: "awale-values" });
  const moves = element(side, "div", {
    class: "awale-moves",
    role: "group",
    "aria-label": "Moves",
  });
  return { root, picture, menu, buttons, editor, status, graph, values, moves };
}

function listMoves(parent, words, current) {
  // The arrow keys follow a line, so Tab need only reach its first move.
  const first = words.find(({ kind }) => kind === "move")?.index;
  // The span that joins a move number to its move, so that no line break parts them.
  let numbered = null;
  for (const { kind, text, mark, index, words: inner } of words) {
    if (kind === "variation") {
      listMoves(element(parent, "div", { class: "awale-variation" }), inner, current);
    } else if (kind === "move") {
      const data = { "data-action": "jump", "data-index": index, "data-mark": mark };
      const state = { tabindex: index === first ? 0 : -1, "aria-current": index === current };
      element(numbered ?? parent, "button", { type: "button", ...data, ...state }, text + mark);
      numbered = null;
    } else if (kind === "number") {
      numbered = element(parent, "span", { class: "awale-numbered" });
      element(numbered, "span", { class: "awale-number" }, text);
    } else {
      element(parent, "span", { class: "awale-comment" }, text);
    }
    if (!numbered) parent.append(" ");
  }
}

function pitElement(picture, row, index) {
  return picture.querySelector(`[data-row="${row}"][data-index="${index}"]`);
}

function fill({ root, picture, menu, buttons, status, graph, moves }, view) {
  // Keeps the focus on the board when the focused element is about to be replaced or hidden.
  const leaving = ["go", "edit", ...view.hidden];
  const passing = buttons.filter(({ dataset }) => leaving.includes(dataset.action));
  if ([picture, moves, ...passing].some(hasFocus)) root.focus({ preventScroll: true });
  root.classList.toggle("awale-retrying", view.retrying);
  picture.innerHTML = view.svg;
  for (const index of view.pits) {
    const pit = pitElement(picture, view.row, index);
    pit.setAttribute("role", "button");
    pit.setAttribute("tabindex", 0);
    pit.dataset.action = "play";
  }
  if (view.hint !== null) pitElement(picture, view.row, view.hint).classList.add("awale-hint");
  status.textContent = view.status;
  status.classList.toggle("awale-error", view.error);
  // Use `aria-disabled`, because `disabled` would throw the keyboard's focus off the board.
  for (const button of buttons) {
    const { action } = button.dataset;
    button.setAttribute("aria-disabled", !view.actions.includes(action));
    button.hidden = view.hidden.includes(action);
    if (action === "analyse") button.setAttribute("aria-pressed", view.analysing);
  }
  if (!menu.length) for (const name of view.opponents) element(menu, "option", {}, name);
  menu.selectedIndex = view.chosen;

  graph.innerHTML = view.graph;
  for (const point of graph.querySelectorAll("[data-move]")) {
    Object.assign(point.dataset, { action: "jump", index: point.dataset.move });
    point.setAttribute("aria-current", Number(point.dataset.move) === view.index);
  }
  const scrolled = moves.scrollTop;
  moves.replaceChildren();
  listMoves(moves, view.words, view.index);
  scrollToCurrent(moves, scrolled);
}

// Scrolls the list just far enough to show the current move. `scrollIntoView` would scroll the
// notebook too.
function scrollToCurrent(moves, from = moves.scrollTop) {
  const top = moves.querySelector('[aria-current="true"]')?.offsetTop ?? 0;
  moves.scrollTop = Math.min(Math.max(from, top + 60 - moves.clientHeight), top - 30);
}

// VS Code saves only a link that is in the document, and that leads to a Blob or to base64. It
// reads the Blob after the click has returned, so the URL is revoked much later.
function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  const link = element(document.body, "a", { href, download: "game.ogn" });
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
