// The boxes for the players' names and for the comment on the current move.

function buildNotes({ root, note }, send) {
  const players = [...root.querySelectorAll(".awale-player")];
  for (const [index, { control }] of players.entries()) {
    control.setAttribute("aria-label", `${SIDES[index]}'s name`);
    control.addEventListener("input", () => send("name", { index, text: control.value }));
  }
  // `place` is the move being commented on. It stays fixed during typing, even if play goes on.
  let place, latest;
  note.addEventListener("input", () => send("comment", { place, text: note.value }));

  function fillNotes(view) {
    const isSameGame = view.game === latest?.game;
    const isTyping = (box) => isSameGame && hasFocus(box);
    latest = view;
    // A box that is being typed in may be ahead of Python, so no view overwrites it.
    for (const [side, player] of players.entries()) {
      const isOpponent = view.chosen && side !== view.player;
      player.style.gridArea = side === view.near ? "near" : "far";
      player.firstChild.textContent = player.dataset.side = SIDES[side];
      player.control.placeholder = isOpponent ? view.opponents[view.chosen] : "Name";
      if (!isTyping(player)) player.control.value = view.names[side];
    }
    if (isTyping(note)) return;
    place = view.place;
    note.value = view.note.text;
    note.placeholder = view.note.label;
    note.setAttribute("aria-label", view.note.label);
  }

  for (const box of [...players.map(({ control }) => control), note]) {
    box.addEventListener("blur", () => fillNotes(latest));
  }
  return fillNotes;
}
