// Shows the views that the kernel sends, and reports clicks and keys. It knows no rule.
// It is loaded after the other scripts, as one module.

const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };
const STEPS = Object.values(KEYS);
// The least time that a move stays on screen before the opponent's answer, which may come at once.
const HOLD_MS = 450;

// The pit that a key names: a letter in upper or lower case, or a digit.
function pitOfKey(key) {
  return /^[a-g]$/i.test(key) ? "abcdefg".indexOf(key.toLowerCase()) : key;
}

function render({ model, el }) {
  const parts = build(el);
  const { root, picture, menu } = parts;
  // Hide the cell's static picture of the board, which is only for a notebook with no kernel.
  element(el, "style", {}, `.${model.get("_picture_class")} { display: none }`);
  // The views that are yet to be shown. The first may have its animation running.
  const pendingViews = [];
  // The kernel accepts one message for each view, so quick navigation steps are queued. The first
  // in the queue has been sent.
  const pendingSteps = [];
  let view;
  // Ends the animation or the pause that is under way.
  let stop = null;
  const send = (action, more) => model.send({ action, revision: view.revision, ...more });
  const fillEditor = buildEditor(parts, send);
  const fillNotes = buildNotes(parts, send);
  const analysis = watchAnalysis(model, parts);

  function show(next) {
    const isNewRevision = next.revision !== view?.revision;
    view = next;
    fill(parts, view);
    fillEditor(view);
    fillNotes(view);
    analysis.show(view);
    if (!isNewRevision) return;
    pendingSteps.shift();
    sendStep();
  }

  function showNext() {
    show(pendingViews.shift());
    const pause = setTimeout(advance, HOLD_MS);
    stop = () => clearTimeout(pause);
    if (view.busy) return;
    stop();
    advance();
  }

  function advance() {
    stop = null;
    if (!pendingViews.length) return;
    const skipsAnimation =
      !view || pendingSteps.length > 1 || matchMedia("(prefers-reduced-motion)").matches;
    if (skipsAnimation || !pendingViews[0].animation) return showNext();
    if (hasFocus(picture)) root.focus({ preventScroll: true });
    analysis.pause();
    stop = playAnimation(picture, pendingViews[0].animation, showNext);
  }

  // Jumps to the latest view, and returns whether that changed the view.
  function skipToLatest() {
    stop?.();
    stop = null;
    const latest = pendingViews.splice(0).pop();
    if (latest) show(latest);
    return Boolean(latest);
  }

  function receive() {
    pendingViews.push(model.get("_view"));
    if (stop === null) advance();
  }

  function sendStep() {
    while (pendingSteps.length && !view.actions.includes(pendingSteps[0])) pendingSteps.shift();
    if (pendingSteps.length) send(pendingSteps[0]);
  }

  function step(action) {
    if (pendingSteps.push(action) === 1) sendStep();
  }

  root.addEventListener("click", (event) => {
    const { action, index } = event.target.closest("[data-action]")?.dataset ?? {};
    // Ignore a double click's second half, which may land on a newer view, except on a step button.
    if (event.detail > 1 && !STEPS.includes(action)) return;
    // If skipping changed the view, the clicked pit or move belonged to the old one, so drop it.
    if (skipToLatest() && index !== undefined) return;
    if (STEPS.includes(action)) step(action);
    else if (action === "save") view.actions.includes(action) && download(view.record);
    else if (action) send(action, { [action === "play" ? "pit" : "index"]: Number(index ?? 0) });
  });

  menu.addEventListener("change", () => {
    const index = menu.selectedIndex;
    skipToLatest();
    send("choose", { index });
  });

  // Plain keys must not reach the notebook, which takes them as commands, such as "dd" to delete
  // the cell. Shortcuts such as Ctrl+S and Shift+Enter still reach it.
  function press(event) {
    const [target] = event.composedPath();
    const { key } = event;
    if (!(target instanceof Element && root.contains(target))) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const isPlain = key.length === 1 || (key === "Enter" && !event.shiftKey);
    const isField = target.matches("input, select, textarea");
    if (!(KEYS[key] || isPlain || (isField && key.startsWith("Arrow")))) return;
    event.stopPropagation();
    if (isField) return;
    const activates = key === "Enter" || key === " ";
    if (activates && target.tagName === "BUTTON") {
      // The browser clicks the button repeatedly while the key is held. Only steps may repeat.
      if (event.repeat && !STEPS.includes(target.dataset.action)) event.preventDefault();
      return;
    }
    const pit = activates ? target.dataset.index : pitOfKey(key);
    if (!(KEYS[key] || activates || /^\d$/.test(pit))) return;
    event.preventDefault();
    if (event.repeat && !KEYS[key]) return;
    const wasBehind = skipToLatest();
    if (KEYS[key]) step(KEYS[key]);
    else if (!wasBehind && pit !== undefined) send("play", { pit: Number(pit) });
  }

  // Scroll on resize, since the move list has no size until the notebook attaches the board.
  const sizes = new ResizeObserver(() => scrollToCurrent(parts.moves));
  sizes.observe(parts.moves);
  window.addEventListener("keydown", press, true);
  model.on("change:_view", receive);
  receive();
  return () => {
    stop?.();
    analysis.close();
    sizes.disconnect();
    window.removeEventListener("keydown", press, true);
    model.off("change:_view", receive);
  };
}

export default { render };
