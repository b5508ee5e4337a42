// Shows each move's value and line. While the analysis deepens and the board is visible, this script
// polls for newer values. Python stops the analysis when the polling stops.

// The wait between polls grows, because each iteration of the search takes longer than the last.
const FIRST_WAIT_MS = 80;
const LAST_WAIT_MS = 1000;

function fillBar({ bar }, near, found) {
  const share = found?.share ?? 0.5;
  bar.style.setProperty("--share", share);
  bar.setAttribute("aria-valuenow", Math.round(100 * share));
  bar.setAttribute("aria-disabled", !found);
  Object.assign(bar.dataset, { near: SIDES[near], leader: SIDES[Number(share < 0.5)] });
  bar.lastChild.textContent = found?.lead ?? "";
}

function fillAnalysis(parts, view, analysis) {
  const { root, picture, lines, summary, depth } = parts;
  fillBar(parts, view.near, analysis?.bar ?? view.bar);
  summary.textContent = analysis?.summary ?? "";
  depth.textContent = analysis?.depth ?? "";
  picture.querySelector(".awale-labels")?.remove();
  if (hasFocus(lines)) root.focus({ preventScroll: true });
  lines.replaceChildren();
  if (!analysis) return;
  const labels = picture.firstChild.appendChild(document.createElementNS(SVG, "g"));
  labels.classList.add("awale-labels");
  labels.innerHTML = fitting(parts, analysis.labels);
  for (const { value, is_best, proof, moves } of analysis.lines) {
    const row = element(lines, "div", { role: "listitem", "data-best": is_best });
    element(row, "b", {}, value);
    const line = element(row, "span", { class: "awale-line" });
    for (const [at, move] of moves.entries()) {
      const data = { "data-action": "follow", "data-text": moves.slice(0, at + 1).join(" ") };
      element(line, "button", { ...data, tabindex: at ? -1 : 0 }, move);
    }
    element(row, "small", {}, proof);
  }
}

// Call `show` with each view on screen, `pause` when that view leaves, and `close` at the end.
function watchAnalysis(parts, send) {
  let view, timer, wait, isVisible;

  function ask() {
    if (isVisible && !document.hidden) send("watch");
    else timer = setTimeout(ask, LAST_WAIT_MS);
  }

  function update({ analysis, revision }) {
    if (revision !== view?.revision) return;
    clearTimeout(timer);
    // A line that changed under a finger would lose its click.
    const isPressed = parts.lines.matches(":active") && analysis !== view.analysis;
    if (!isPressed) fillAnalysis(parts, view, analysis);
    if (isPressed || (analysis && !analysis.done)) timer = setTimeout(ask, wait);
    wait = Math.min(1.3 * wait, LAST_WAIT_MS);
  }

  function pause() {
    clearTimeout(timer);
    view = undefined;
  }

  const visibility = new IntersectionObserver((seen) => (isVisible = seen.at(-1).isIntersecting));
  visibility.observe(parts.root);
  return {
    show(next) {
      [view, wait] = [next, FIRST_WAIT_MS];
      update(view);
    },
    update,
    pause,
    close() {
      pause();
      visibility.disconnect();
    },
  };
}
