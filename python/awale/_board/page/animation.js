// Plays an animation that Python has drawn: a hand moves from pit to pit, and each pit is
// redrawn as the hand arrives.

// The last frame stays for this long.
const REST_MS = 120;

// Calls `done` at the end. Returns a function that cancels the animation without calling `done`.
function playAnimation(picture, { svg, frames }, done) {
  picture.innerHTML = svg;
  const hand = picture.firstChild.appendChild(document.createElementNS(SVG, "g"));
  hand.classList.add("awale-hand");
  let timer;

  function travel(at) {
    const { x, y, ms } = frames[at];
    hand.style.transition = at ? `transform ${ms}ms ease-in-out` : "none";
    hand.style.transform = `translate(${x}px, ${y}px)`;
    timer = setTimeout(arrive, at ? ms : ms / 4, at);
  }

  function arrive(at) {
    const drawn = document.createElementNS(SVG, "g");
    drawn.innerHTML = frames[at].pits.join("");
    for (const next of [...drawn.children]) {
      pitElement(picture, next.dataset.row, next.dataset.index).replaceWith(next);
    }
    hand.innerHTML = frames[at].hand;
    if (at + 1 < frames.length) travel(at + 1);
    else timer = setTimeout(done, REST_MS);
  }

  travel(0);
  return () => clearTimeout(timer);
}
