// Shows the views that the kernel sends, and reports clicks and keys. It knows no rule.

const BUTTONS = [
  ["first", "«", "First position"],
  ["back", "‹", "Step back"],
  ["forward", "›", "Step forward"],
  ["last", "»", "Latest position"],
  ["undo", "Undo", "Undo"],
  ["go", "Engine, move", "Engine, move"],
  ["hint", "Hint", "Hint"],
  ["new", "New game", "New game"],
];
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };
const STEPS = Object.values(KEYS);
// The engine may answer at once, so each move before its answer stays for at least this long.
const HOLD_MS = 600;

function element(parent, tag, attributes) {
  const child = parent.appendChild(document.createElement(tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  return child;
}

function render({ model, el }) {
  const root = element(el, "div", {
    class: "awale",
    tabindex: 0,
    role: "group",
    "aria-label": "Mancala board. Press a pit's number to play it.",
  });
  const picture = element(root, "div", {});
  const bar = element(root, "div", { class: "awale-bar" });
  const status = element(root, "div", { class: "awale-status", role: "status" });
  for (const [action, text, label] of BUTTONS) {
    const attributes = { type: "button", "data-action": action, "aria-label": label, title: label };
    element(bar, "button", attributes).textContent = text;
  }

  const waiting = [];
  // The kernel takes one message for each view, so quick steps queue. The first has been sent.
  const steps = [];
  let view;
  let hold = null;

  function showNext() {
    hold = null;
    if (!waiting.length) return;
    view = waiting.shift();
    // The focus stays on the board when what had it goes.
    if (root.querySelector('svg :focus, [data-action="go"]:focus')) {
      root.focus({ preventScroll: true });
    }
    picture.innerHTML = view.svg;
    status.textContent = view.status;
    const pit = (index) => picture.querySelector(`[data-row="${view.row}"][data-index="${index}"]`);
    for (const index of view.pits) {
      pit(index).setAttribute("role", "button");
      pit(index).setAttribute("tabindex", 0);
      pit(index).dataset.action = "play";
    }
    if (view.hint !== null) pit(view.hint).classList.add("awale-hint");
    // Not `disabled`, which would throw the keyboard's focus off the board.
    for (const button of bar.children) {
      button.setAttribute("aria-disabled", !view.actions.includes(button.dataset.action));
    }
    steps.shift();
    sendStep();
    if (view.busy) hold = setTimeout(showNext, HOLD_MS);
    else showNext();
  }

  function receive() {
    waiting.push(model.get("_view"));
    if (hold === null) showNext();
  }

  const send = (action, pit) => model.send({ action, pit, revision: view.revision });

  function sendStep() {
    while (steps.length && !view.actions.includes(steps[0])) steps.shift();
    if (steps.length) send(steps[0]);
  }

  function step(action) {
    if (steps.push(action) === 1) sendStep();
  }

  root.addEventListener("click", (event) => {
    const { action, index } = event.target.closest("[data-action]")?.dataset ?? {};
    if (STEPS.includes(action)) step(action);
    // A double click's second half may land on a newer view.
    else if (action && event.detail < 2) send(action, index && Number(index));
  });

  // A notebook takes plain keys as commands, such as "dd" to delete the cell, so it must not see
  // them. It keeps the rest, such as Ctrl+S and Shift+Enter.
  function press(event) {
    const [target] = event.composedPath();
    const { key } = event;
    if (!(target instanceof Node && root.contains(target))) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!(KEYS[key] || key.length === 1 || (key === "Enter" && !event.shiftKey))) return;
    event.stopPropagation();
    const activates = key === "Enter" || key === " ";
    if (activates && target.parentNode === bar) {
      // The browser clicks the button, and would go on while the key is held.
      if (event.repeat && !STEPS.includes(target.dataset.action)) event.preventDefault();
      return;
    }
    const pit = activates ? target.dataset.index : key;
    if (KEYS[key]) step(KEYS[key]);
    else if (!/^\d$/.test(pit)) return;
    else if (!event.repeat) send("play", Number(pit));
    event.preventDefault();
  }

  window.addEventListener("keydown", press, true);
  model.on("change:_view", receive);
  receive();
  return () => {
    clearTimeout(hold);
    window.removeEventListener("keydown", press, true);
    model.off("change:_view", receive);
  };
}

export default { render };
