// Keeps an open page up to date: when the arena has a new edition, fetch this page again and patch it in.
const source = document.currentScript.dataset.events;
const panel = document.getElementById("updates");
const [state, button] = panel.children;
let events, retry, paused = false, fetching = false, wanted = false;

// Patched in place, so that focus, scrolling and open sections stay as the reader left them.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const had = [...old.childNodes], has = [...fresh.childNodes];
  has.forEach((node, place) => (had[place] ? patch(had[place], node) : old.append(node)));
  had.slice(has.length).forEach((node) => node.remove());
}

async function refresh() {
  wanted = true;
  if (fetching) return;
  fetching = true;
  try {
    while (wanted && !paused) {
      wanted = false;
      const response = await fetch(location.href);
      if (!response.ok) throw new Error(response.statusText);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (!paused) patch(document.getElementById("page"), page.getElementById("page"));
    }
  } catch {
    lost();
  }
  fetching = false;
}

function say(words) {
  if (state.textContent !== words) state.textContent = state.dataset.state = words;
}

function lost() {
  events?.close();
  if (paused) return;
  say("Reconnecting");
  clearTimeout(retry);
  retry = setTimeout(listen, 2000 + 2000 * Math.random());
}

// A hidden tab lets go, because a browser opens only six connections to a host.
function listen() {
  events?.close();
  clearTimeout(retry);
  if (paused) say("Paused");
  if (paused || document.hidden) return;
  events = new EventSource(source);
  events.onerror = lost;
  events.addEventListener("board", () => {
    say("Live");
    refresh();
  });
}

button.addEventListener("click", () => {
  paused = !paused;
  button.textContent = paused ? "Resume" : "Pause";
  listen();
});
document.addEventListener("visibilitychange", listen);
panel.hidden = false;
listen();
