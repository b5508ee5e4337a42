// The move list. The game stands in two columns, with a whole turn in each cell.

function addMove(parent, { move, mark, index }, current, isFirst) {
  const data = { "data-action": "jump", "data-index": index, "data-mark": mark };
  // The arrow keys follow a line, so Tab need only reach its first move.
  const state = { tabindex: isFirst ? 0 : -1, "aria-current": index === current };
  element(parent, "button", { ...data, ...state }, move + mark);
}

function addNote(parent, { comment, variation }, current) {
  if (comment) return element(parent, "span", { class: "awale-comment" }, comment);
  const line = element(parent, "div", { class: "awale-variation" });
  const first = variation.find((word) => word.move);
  let number;
  for (const word of variation) {
    if (word.move) {
      // One span holds a number and its move, so that no line break parts them.
      const numbered = element(line, "span", { class: "awale-numbered" });
      const label = word.number + (word.side ? "..." : ".");
      if (word.number !== number) element(numbered, "span", { class: "awale-number" }, label);
      addMove(numbered, word, current, word === first);
    } else addNote(line, word, current);
    number = word.number;
  }
}

function fillMoves(moves, { words, index }) {
  const scrolled = moves.scrollTop;
  moves.replaceChildren();
  let number, cells;
  for (const word of words) {
    if (word.move && word.number !== number) {
      const row = element(moves, "div", { class: "awale-row" });
      element(row, "span", { class: "awale-number" }, word.number);
      cells = SIDES.map(() => element(row, "div", {}));
    }
    if (word.move) addMove(cells[word.side], word, index, word.index === 1);
    else addNote(moves, word, index);
    number = word.number;
  }
  scrollToCurrent(moves, scrolled);
}

// Scrolls the list just far enough to show the current move. `scrollIntoView` would scroll the
// page too.
function scrollToCurrent(moves, from = moves.scrollTop) {
  const top = moves.querySelector('[aria-current="true"]')?.offsetTop ?? 0;
  moves.scrollTop = Math.min(Math.max(from, top + 60 - moves.clientHeight), top - 30);
}
