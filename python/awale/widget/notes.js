// The boxes for the players' names and for the comment on the current move.

function buildNotes({ moves }, send) {
  const bar = element(moves.parentNode, "div", { class: "awale-names" });
  moves.before(bar);
  const names = ["South", "North"].map((side, index) => {
    const label = `${side}'s name`;
    const box = element(bar, "input", { size: 1, "aria-label": label, placeholder: label });
    box.addEventListener("input", () => send("name", { index, text: box.value }));
    return box;
  });
  const comment = element(moves.parentNode, "textarea", { rows: 2, class: "awale-note" });
  // `place` is the move being commented on. It stays fixed during typing, even if play goes on.
  let place, latest;
  comment.addEventListener("input", () => send("comment", { place, text: comment.value }));

  function fillNotes(view) {
    latest = view;
    // A box that is being typed in may be ahead of the kernel, so no view overwrites it.
    for (const [index, box] of names.entries()) if (!hasFocus(box)) box.value = view.names[index];
    if (hasFocus(comment)) return;
    place = view.comment.place;
    comment.value = view.comment.text;
    comment.placeholder = view.comment.label;
    comment.setAttribute("aria-label", view.comment.label);
  }

  for (const box of [...names, comment]) box.addEventListener("blur", () => fillNotes(latest));
  return fillNotes;
}
