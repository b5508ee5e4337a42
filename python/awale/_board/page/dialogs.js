// The dialogs that start a game, open one and copy one. Returns the function that opens each.

function buildDialogs(parts, send) {
  const field = (dialog, name) => parts[dialog].querySelector(`[name=${name}]`);
  const [rules, opponent, side] = ["rules", "opponent", "side"].map((name) => field("new", name));
  const [file, text] = ["file", "text"].map((name) => field("open", name));
  let start;

  function newGame(action, title, view, mySide) {
    start = action;
    parts.new.firstElementChild.textContent = title;
    fillMenu(rules, view.menu.names, view.menu.chosen);
    fillMenu(opponent, view.opponents, view.chosen || (action === "here" ? 3 : 0));
    rules.disabled = action === "here";
    side.selectedIndex = mySide;
    parts.new.showModal();
  }

  for (const dialog of [parts.new, parts.open, parts.copy]) {
    dialog.addEventListener("click", ({ target }) => target.matches("button") && dialog.close());
  }
  field("new", "play").addEventListener("click", () => {
    const [index, game] = [opponent.selectedIndex, rules.selectedIndex];
    send(start, { index, rules: game, side: side.selectedIndex });
  });
  field("open", "load").addEventListener("click", () => send("paste", { text: text.value }));
  file.addEventListener("change", () => {
    // Python decodes the bytes. A file that is too large is refused, so its rest is not needed.
    const reader = new FileReader();
    reader.onload = () => send("upload", { text: reader.result.split(",")[1] ?? "" });
    reader.readAsDataURL(file.files[0].slice(0, MAX_TEXT));
    file.value = "";
    parts.open.close();
  });
  for (const button of parts.copy.querySelectorAll("[value]")) {
    button.addEventListener("click", () => {
      // `navigator.clipboard` is missing on a page that a phone gets over plain HTTP.
      field("copy", button.value).select();
      document.execCommand("copy");
    });
  }

  return {
    new: (view) => newGame("new", "New game", view, view.player),
    here: (view) => newGame("here", "Play from here", view, view.turn),
    paste(view) {
      parts.open.querySelector("p").textContent = `A FEN or a board is read as ${view.title}.`;
      parts.open.showModal();
      text.select();
    },
    copy(view) {
      for (const name of ["fen", "record"]) field("copy", name).value = view[name];
      parts.copy.showModal();
    },
    // VS Code saves only a link that is in the document, and that leads to a Blob or to base64. It
    // reads the Blob after the click has returned, so the URL is revoked much later.
    save(view) {
      const href = URL.createObjectURL(new Blob([view.record], { type: "text/plain" }));
      const link = element(document.body, "a", { href, download: "game.ogn" });
      link.click();
      link.remove();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      send("save");
    },
  };
}
