// Shows the views that Python sends, and reports clicks and keys. It knows no rule.

const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" };
const STEPS = Object.values(KEYS);
// Below this width, the board stands upright.
const UPRIGHT_PX = 600;
// The least time that a move stays on screen before the opponent's answer, which may come at once.
const HOLD_MS = 450;

// The pit that a key names: a letter in upper or lower case, or a digit.
function pitOfKey(key) {
  return /^[a-g]$/i.test(key) ? "abcdefg".indexOf(key.toLowerCase()) : key;
}

// Puts a board in `el`. It gives its messages to `post`, and gets Python's through `receive`.
function mount(el, post) {
  const parts = build(el);
  const { root, picture } = parts;
  // The views that are yet to be shown. The first may have its animation running.
  const pendingViews = [];
  // Python accepts one message for each view, so quick navigation steps are queued. The first
  // in the queue has been sent.
  const pendingSteps = [];
  let view;
  // Ends the animation or the pause that is under way.
  let stop = null;
  const focus = () => root.focus({ preventScroll: true });
  const fillEditor = buildEditor(parts, send);
  const fillNotes = buildNotes(parts, send);
  const dialogs = buildDialogs(parts, send);
  const analysis = watchAnalysis(parts, send);

  function send(action, more) {
    // One character over the limit is enough to be refused, and cannot break the connection.
    const text = more?.text?.slice(0, MAX_TEXT + 1) ?? "";
    post({ action, revision: view.revision, ...more, text });
  }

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
    const { animation, revision } = pendingViews[0];
    if (skipsAnimation || !animation || revision === view.revision) return showNext();
    if (hasFocus(picture)) focus();
    analysis.pause();
    stop = playAnimation(picture, fitting(parts, animation), showNext);
  }

  // Jumps to the latest view, and returns whether that changed the view.
  function skipToLatest() {
    stop?.();
    stop = null;
    const latest = pendingViews.splice(0).pop();
    if (latest) show(latest);
    return Boolean(latest);
  }

  function receive(message) {
    if (message.analysis) return analysis.update(message);
    parts.alert.textContent = message.error ?? "";
    if (message.error) return void pendingSteps.splice(0);
    pendingViews.push(message.view);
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
    const target = event.target.closest("[data-action]");
    const { action, index, text } = target?.dataset ?? {};
    // Else the next Space, which should skip an animation, would press the button again.
    if (action && event.detail) focus();
    // Ignore a double click's second half, which may land on a newer view, except on a step button.
    if (event.detail > 1 && !STEPS.includes(action)) return;
    // If skipping changed the view, the clicked pit or move belonged to the old one, so drop it.
    if (skipToLatest() && (index ?? text) !== undefined) return;
    if (["jump", "follow"].includes(action) && root.classList.contains("awale-upright")) {
      picture.scrollIntoView({ block: "nearest" });
    }
    if (STEPS.includes(action)) step(action);
    else if (!(view && action) || target.ariaDisabled === "true") return;
    else if (action in dialogs) dialogs[action](view);
    else send(action, { index: Number(index ?? 0), text: text ?? target.innerText });
  });

  for (const [action, menu] of Object.entries({ choose: parts.opponent, pick: parts.games })) {
    menu.addEventListener("change", () => {
      const index = menu.selectedIndex;
      skipToLatest();
      send(action, { index });
      focus();
    });
  }

  // Plain keys must not reach the notebook, which takes them as commands, such as "dd" to delete
  // the cell. Shortcuts such as Ctrl+S and Shift+Enter still reach it.
  function press(event) {
    const [target] = event.composedPath();
    const { key } = event;
    if (!(target instanceof Element && root.contains(target) && view)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const isPlain = key.length === 1 || (key === "Enter" && !event.shiftKey);
    const isField = target.matches("input, select, textarea, dialog *");
    if (!(KEYS[key] || isPlain || key === "Escape" || (isField && key.startsWith("Arrow")))) return;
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
    focus();
    const wasBehind = skipToLatest();
    if (KEYS[key]) step(KEYS[key]);
    else if (!wasBehind && pit !== undefined) send("play", { index: Number(pit) });
  }

  // The board has no size until a notebook attaches it.
  function resize() {
    const isUpright = root.clientWidth > 0 && root.clientWidth < UPRIGHT_PX;
    if (isUpright !== root.classList.contains("awale-upright")) {
      root.classList.toggle("awale-upright");
      if (view && !skipToLatest()) show(view);
    }
    scrollToCurrent(parts.moves);
  }

  // The observer waits for the next frame, since it must not change the size that it observes.
  const sizes = new ResizeObserver(() => requestAnimationFrame(resize));
  sizes.observe(root);
  sizes.observe(parts.moves);
  resize();
  window.addEventListener("keydown", press, true);
  return {
    receive,
    focus,
    close() {
      stop?.();
      analysis.close();
      sizes.disconnect();
      window.removeEventListener("keydown", press, true);
    },
  };
}
