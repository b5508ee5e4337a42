// The controls that set up a position. The kernel keeps the position, and reports its errors.

const EDITOR_BUTTONS = [
  ["clear", "Clear", "Empty every pit and store"],
  ["start", "Start position"],
  ["cancel", "Cancel"],
  ["done", "Done"],
];

function buildEditor({ root, picture, editor, buttons }, send) {
  const counts = element(editor, "div", { class: "awale-counts" });
  const text = element(editor, "textarea", {
    rows: 2,
    spellcheck: false,
    "aria-label": "FEN or typed board",
    placeholder: "A FEN, or a typed board such as [7] 4 4 6 2 5 0 / 3 5 2 0 4 1 [5]",
  });
  const bar = element(editor, "div", { class: "awale-bar" });
  const turn = element(bar, "select", { "aria-label": "Side to move" });
  for (const side of ["South", "North"]) element(turn, "option", {}, `${side} to move`);
  buttons.push(...addButtons(bar, EDITOR_BUTTONS));
  let fields = null;
  // The box that is being typed in. It may be ahead of the kernel, so no view overwrites it.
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
  text.addEventListener("input", () => send("text", { text: text.value }));
  turn.addEventListener("change", () => send("turn", { index: turn.selectedIndex }));
  // Select a box's text on focus, so that typing replaces it.
  editor.addEventListener("focusin", ({ target }) => target.select?.());
  // Use "pointerdown": each edit replaces the picture, which would swallow a quick second "click".
  picture.addEventListener("pointerdown", (event) => {
    const { row, index } = event.target.closest("[data-row]")?.dataset ?? {};
    if (!fields || row === undefined || event.button !== 0) return;
    event.preventDefault();
    root.focus({ preventScroll: true });
    send(event.shiftKey ? "remove" : "add", { index: fields[row][index].place });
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
    if (!view.editor && hasFocus(editor)) root.focus({ preventScroll: true });
    root.classList.toggle("awale-editing", Boolean(view.editor));
    fields = view.editor?.fields;
    if (!fields) return;
    if (!counts.firstChild) addBoxes();
    for (const box of counts.children) {
      const { place, label, count } = fields[box.dataset.row][box.dataset.index];
      box.dataset.place = place;
      box.title = label;
      box.setAttribute("aria-label", label);
      update(box, count);
    }
    // A board that could not be read stays in its box, to be corrected.
    if (view.editor.fen !== null) update(text, view.editor.fen);
    turn.selectedIndex = view.editor.turn;
  };
}
