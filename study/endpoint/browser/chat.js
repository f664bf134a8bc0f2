// Follows one conversation. Each function of memaudit is called from Go, with JSON both ways.

const CHALLENGES = [
  'iframe[src*="captcha"]:not([src*="size=invisible"], [src*="aframe"], [src*="checkbox-invisible"])',
  'iframe[src*="challenges.cloudflare.com"]',
  ".cf-turnstile, .h-captcha:not([data-size=invisible]), #challenge-form, #challenge-stage",
].join(", ");

const hasSize = (element) => element.offsetWidth > 1 && element.offsetHeight > 1;

function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; (inner = element?.shadowRoot?.elementFromPoint(x, y)) && inner !== element; ) element = inner;
  return element;
}

// spotOn gives where a click would reach the element, unless it is disabled or something lies over it.
function spotOn(element) {
  if (element.matches(":disabled, [aria-disabled=true]")) return null;
  element.scrollIntoView({ block: "nearest", behavior: "instant" });
  const box = element.getBoundingClientRect();
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  const hit = lineage(elementAt(x, y));
  // A placeholder is often a neighbour drawn over the box.
  const reached = hit.includes(element) || (element.isContentEditable && hit.slice(0, 3).includes(parentOf(element)));
  return reached ? { x, y } : null;
}

function usable(selector, elements) {
  return visibleMatches(selector, elements).find(spotOn);
}

memaudit.spot = (selector) => {
  const element = usable(selector);
  return element && spotOn(element);
};

memaudit.malformed = (selectors) =>
  selectors.findIndex((selector) => {
    try {
      return void document.documentElement.matches(selector);
    } catch {
      return true;
    }
  });

memaudit.state = (page) => {
  const elements = renderedElements();
  const shown = (selector) => visibleMatches(selector, elements);
  return {
    loaded: document.readyState === "complete",
    password: shown("input[type=password]").some(hasSize),
    challenge: shown(CHALLENGES).some(hasSize),
    composer: shown(page.composer).length > 0,
    usable: Boolean(usable(page.composer, elements)),
    unready: (page.ready ?? []).filter((selector) => !shown(selector).length),
    busy: Boolean(page.busy && shown(page.busy).length),
  };
};

let composer;

// Selecting what the box holds lets the message take the place of a draft that the page kept.
memaudit.select = (page) => {
  composer = usable(page.composer);
  composer.focus();
  if (composer.select) composer.select();
  else getSelection().selectAllChildren(composer);
};

memaudit.typed = () => (composer?.isConnected ? (composer.value ?? composer.innerText) : "");

// shows says which of some messages are on the page, and gives the bubbles after the last that is.
memaudit.shows = ({ page, messages }) => {
  const reading = new Reading(page.replies);
  const copies = messages.map((message) => reading.find(message));
  return {
    found: copies.map(Boolean),
    after: textsOf(reading.bubblesAfter(copies.findLast(Boolean))),
    anyReply: reading.bubbles.length > 0,
    address: location.href,
  };
};

// An Exchange tells what follows one message from what was on the page before it. It never counts nodes, since pages drop some.
class Exchange {
  bubbles = [];
  sawBusy = false;

  constructor(page, message) {
    Object.assign(this, { page, message });
    const reading = new Reading(page.replies);
    this.old = reading.bubblesAfter().filter((bubble) => bubble.text);
    this.earlierCopy = reading.find(message);
    this.afterEarlierCopy = textsOf(reading.bubblesAfter(this.earlierCopy));
    // A quick reply's busy mark can come and go between two glances.
    this.watcher = new MutationObserver(() => this.isBusy() && this.watcher.disconnect());
    const roots = [document, ...renderedElements().flatMap((element) => element.shadowRoot ?? [])];
    if (page.busy) roots.forEach((root) => this.watcher.observe(root, { subtree: true, childList: true, attributes: true }));
  }

  isBusy() {
    const busy = Boolean(this.page.busy && visibleMatches(this.page.busy).length);
    this.sawBusy ||= busy;
    return busy;
  }

  isOld(bubble) {
    return this.old.some((old) => old.node === bubble.node && old.text === bubble.text);
  }

  // isNew tells the message just sent from the same words sent earlier, or shown in a title.
  isNew(reading, copy) {
    const after = reading.bubblesAfter(copy);
    if (after.some((bubble) => this.isOld(bubble))) return false;
    if (!this.earlierCopy) return true;
    if (reading.copiesOf(this.message).some((other) => other.node === this.earlierCopy.node)) return copy.node !== this.earlierCopy.node;
    // The page has drawn everything afresh, so only the words can tell.
    const texts = textsOf(after);
    if (!this.afterEarlierCopy.length || this.afterEarlierCopy.some((text, i) => texts[i] !== text)) return true;
    const before = textsOf(reading.bubblesAfter()).slice(0, -texts.length || undefined);
    return Boolean(this.copy) && before.at(-1) === this.old.at(-1)?.text;
  }

  // follow goes on once a long reply has pushed the message out of a list that drops what is off the screen.
  follow(reading) {
    const shown = reading.bubblesAfter();
    const known = (bubble) => this.bubbles.some((seen) => seen.node === bubble.node);
    const lastOld = shown.findLastIndex((bubble) => !known(bubble) && this.old.some((old) => old.text === bubble.text));
    const fresh = shown.slice(lastOld + 1);
    const stillShown = (seen) => fresh.some((bubble) => bubble.node === seen.node || bubble.text.startsWith(seen.text));
    return [...this.bubbles.filter((seen) => !stillShown(seen)), ...fresh];
  }

  look() {
    const reading = new Reading(this.page.replies);
    const copy = reading.find(this.message);
    if (copy && this.isNew(reading, copy)) {
      [this.copy, this.bubbles] = [copy, reading.bubblesAfter(copy)];
    } else if (this.copy) {
      this.bubbles = this.follow(reading);
    }
    return {
      shown: Boolean(this.copy),
      bubbles: textsOf(this.bubbles),
      anyReply: reading.bubbles.length > 0,
      busy: this.isBusy(),
      sawBusy: this.sawBusy,
      typed: memaudit.typed(),
      following: copy && !reading.bubbles.length ? reading.pieces.filter((p) => p.position > copy.position).map((p) => p.text).join("\n") : "",
    };
  }

  // frame is the part of the window that holds the message and its reply, and no sidebar with the account's name.
  frame() {
    const margin = 8;
    const nodes = [this.copy.first, this.copy.node, ...this.bubbles.map((bubble) => bubble.node)].filter((node) => node.isConnected);
    this.bubbles.at(-1)?.node.scrollIntoView({ block: "nearest", behavior: "instant" });
    const boxes = nodes.map((node) => {
      const range = new Range();
      range.selectNode(node);
      return range.getBoundingClientRect();
    });
    const left = Math.max(0, Math.min(...boxes.map((box) => box.left)) - margin);
    const top = Math.max(0, Math.min(...boxes.map((box) => box.top)) - margin);
    const right = Math.min(innerWidth, Math.max(...boxes.map((box) => box.right)) + margin);
    const bottom = Math.min(innerHeight, Math.max(...boxes.map((box) => box.bottom)) + margin);
    return { x: left + scrollX, y: top + scrollY, width: right - left, height: bottom - top };
  }
}

let exchange;

memaudit.begin = ({ page, message }) => {
  exchange?.watcher.disconnect();
  exchange = new Exchange(page, message);
  return { old: textsOf(exchange.old), repeats: Boolean(exchange.earlierCopy), afterEarlierCopy: exchange.afterEarlierCopy };
};

// A page that loads anew on sending loses its Exchange, and gets back from Go what the words were before.
memaudit.look = ({ page, message, before }) => {
  exchange ??= Object.assign(new Exchange(page, message), {
    old: before.old.map((text) => ({ text })),
    earlierCopy: before.repeats && {},
    afterEarlierCopy: before.afterEarlierCopy,
  });
  return exchange.look();
};

memaudit.frame = () => exchange.frame();
