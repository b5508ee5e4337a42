// The transport of `awale board`, which is a WebSocket.

const LOST = "The connection to awale board is lost, so nothing can be played or saved. Trying again…";
const RETRY_MS = 1500;
let socket;
const board = mount(document.body, (message) => {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
});

// A phone drops its socket whenever it sleeps, so the page keeps trying.
function connect() {
  socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket.onmessage = ({ data }) => board.receive(JSON.parse(data));
  socket.onclose = () => {
    board.receive({ error: LOST });
    setTimeout(connect, RETRY_MS);
  };
}

connect();
// There is nothing else on the page for the keys to go to.
board.focus();
addEventListener("click", ({ target }) => target.contains(document.body) && board.focus());
