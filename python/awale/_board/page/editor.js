// The controls that set up a position. Python keeps the position, and reports its errors.

function buildEditor({ root, picture, editor, counts, typed, turn, tool, total }, send) {
  let fields = null;
  // The box that is being typed in. It may be ahead of Python, so no view overwrites it.
  let typing = null;

  function update(box, value) {
    if (box === typing || box.value === String(value)) return;
    box.value = value;
    if (hasFocus(box)) box.select();
  }

  editor.addEventListener("input", ({ target }) => (typing = target));
  editor.addEventListener("focusout", () => (typing = null));
  counts.addEventListener("input", ({ target }) =>
    send("count", { index: Number(target.dataset.place), text: target.value }),
  );
  typed.addEventListener("input", () => send("text", { text: typed.value }));
  turn.addEventListener("change", () => send("turn", { index: turn.selectedIndex }));
  // Select a box's text on focus, so that typing replaces it.
  editor.addEventListener("focusin", ({ target }) => target.select?.());
  // Use "pointerup": each edit replaces the picture, which would swallow a quick second "click".
  picture.addEventListener("pointerup", (event) => {
    const { row, index } = event.target.closest("[data-row]")?.dataset ?? {};
    if (!fields || row === undefined || event.button !== 0) return;
    root.focus({ preventScroll: true });
    send(event.shiftKey ? "remove" : tool.value, { index: fields[row][index].place });
  });

  // The boxes lie as the pits do, with the far row reversed and a store at each end.
  function addBoxes() {
    const pits = fields[0].length - 1;
    for (const row of [1, 0]) {
      for (const index of row ? [...fields[row].keys()].reverse() : fields[row].keys()) {
        const box = element(counts, "input", { inputmode: "numeric", size: 1 });
        const [line, column] = row ? [1, pits + 1 - index] : [2, index + 2];
        box.style.gridArea = index === pits ? `1 / ${column} / 3` : `${line} / ${column}`;
        Object.assign(box.dataset, { row, index });
      }
    }
  }

  return function fillEditor(view) {
    fields = view.editor?.fields;
    if (!fields) return counts.replaceChildren();
    if (!counts.firstChild) addBoxes();
    for (const box of counts.children) {
      const { place, label, count } = fields[box.dataset.row][box.dataset.index];
      box.dataset.place = place;
      box.title = label;
      box.setAttribute("aria-label", label);
      update(box, count);
    }
    // A board that could not be read stays in its box, to be corrected.
    if (view.editor.fen !== null) update(typed, view.editor.fen);
    turn.selectedIndex = view.editor.turn;
    total.textContent = view.editor.total;
  };
}
