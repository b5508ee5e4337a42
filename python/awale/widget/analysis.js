// Shows each move's value. While the analysis deepens and the board is in sight, it asks the kernel
// for newer values. The kernel stops the work when nobody asks.

// Each wait is longer than the last, as each iteration of the search is.
const FIRST_WAIT_MS = 80;
const LAST_WAIT_MS = 1000;

function fillAnalysis({ picture, values }, analysis) {
  picture.querySelector(".awale-labels")?.remove();
  values.replaceChildren();
  if (!analysis) return;
  const labels = picture.firstChild.appendChild(document.createElementNS(SVG, "g"));
  labels.classList.add("awale-labels");
  labels.innerHTML = analysis.labels;
  const table = element(values, "table", { "aria-label": "Analysis" });
  for (const [at, cells] of analysis.rows.entries()) {
    const row = element(table, "tr", {});
    for (const text of cells) element(row, at ? "td" : "th", {}, text);
  }
  element(values, "div", {}, analysis.summary);
}

// Call `show` with each view that is on screen, `pause` when it no longer is, and `close` at the end.
function watchAnalysis(model, parts) {
  let revision, timer, wait, isInSight;

  function ask() {
    if (isInSight && !document.hidden) model.send({ action: "watch", revision });
    else timer = setTimeout(ask, LAST_WAIT_MS);
  }

  function receive(news) {
    if (news.revision !== revision) return;
    clearTimeout(timer);
    fillAnalysis(parts, news.analysis);
    if (news.analysis && !news.analysis.done) timer = setTimeout(ask, wait);
    wait = Math.min(1.3 * wait, LAST_WAIT_MS);
  }

  function pause() {
    clearTimeout(timer);
    revision = undefined;
  }

  const sight = new IntersectionObserver((seen) => (isInSight = seen.at(-1).isIntersecting));
  sight.observe(parts.root);
  model.on("msg:custom", receive);
  return {
    show(view) {
      [revision, wait] = [view.revision, FIRST_WAIT_MS];
      receive(view);
    },
    pause,
    close() {
      pause();
      sight.disconnect();
      model.off("msg:custom", receive);
    },
  };
}
