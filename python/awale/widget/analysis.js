// Shows each move's value. While the analysis deepens and the board is visible, this script polls
// the kernel for newer values. The kernel stops the analysis when the polling stops.

// The wait between polls grows, because each iteration of the search takes longer than the last.
const FIRST_WAIT_MS = 80;
const LAST_WAIT_MS = 1000;

function fillAnalysis({ picture, values }, analysis) {
  picture.querySelector(".awale-labels")?.remove();
  values.replaceChildren();
  if (!analysis) return;
  const labels = picture.firstChild.appendChild(document.createElementNS(SVG, "g"));
  labels.classList.add("awale-labels");
  labels.innerHTML = analysis.labels;
  values.innerHTML = analysis.table;
  values.firstChild.setAttribute("aria-label", "Analysis");
  element(values, "div", {}, analysis.summary);
}

// Call `show` with each view on screen, `pause` when that view leaves, and `close` at the end.
function watchAnalysis(model, parts) {
  let revision, timer, wait, isVisible;

  function ask() {
    if (isVisible && !document.hidden) model.send({ action: "watch", revision });
    else timer = setTimeout(ask, LAST_WAIT_MS);
  }

  function receive(update) {
    if (update.revision !== revision) return;
    clearTimeout(timer);
    fillAnalysis(parts, update.analysis);
    if (update.analysis && !update.analysis.done) timer = setTimeout(ask, wait);
    wait = Math.min(1.3 * wait, LAST_WAIT_MS);
  }

  function pause() {
    clearTimeout(timer);
    revision = undefined;
  }

  const visibility = new IntersectionObserver((seen) => (isVisible = seen.at(-1).isIntersecting));
  visibility.observe(parts.root);
  model.on("msg:custom", receive);
  return {
    show(view) {
      [revision, wait] = [view.revision, FIRST_WAIT_MS];
      receive(view);
    },
    pause,
    close() {
      pause();
      visibility.disconnect();
      model.off("msg:custom", receive);
    },
  };
}
