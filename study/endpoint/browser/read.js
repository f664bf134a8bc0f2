// Reads a page as a person sees it: only what is visible, and through open shadow roots.

const memaudit = (window.memaudit = {});

const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;

function childrenOf(element) {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : [];
  return slotted.length ? slotted : (element.shadowRoot ?? element).childNodes;
}

// lineage is the node and its ancestors, innermost first.
function lineage(node) {
  const line = [];
  for (; node; node = parentOf(node)) line.push(node);
  return line;
}

// PANEL is the element in which teaching speaks. It is no part of the page.
const PANEL = "memaudit-panel";

const isRendered = (element) => element.localName !== PANEL && (element.checkVisibility() || getComputedStyle(element).display === "contents");

const isVisible = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

// walk visits the rendered elements and their text in reading order. It passes over the inside of one for which visit gives false.
function walk(node, visit) {
  if (node.nodeType === Node.TEXT_NODE) return void visit(node);
  if (node.nodeType !== Node.ELEMENT_NODE || !isRendered(node) || visit(node) === false) return;
  for (const child of childrenOf(node)) walk(child, visit);
}

function renderedElements() {
  const elements = [];
  walk(document.documentElement, (node) => void (node instanceof Element && elements.push(node)));
  return elements;
}

const visibleMatches = (selector, elements = renderedElements()) => elements.filter((e) => e.matches(selector) && isVisible(e));

// Markdown turns "1987." into an empty item of a list that starts there, so the number is part of the text.
function markerOf(item) {
  const list = item.parentElement;
  if (list?.localName !== "ol") return list?.localName === "ul" ? "- " : "";
  let number = list.start - 1;
  for (const sibling of list.querySelectorAll(":scope > li")) {
    number = sibling.hasAttribute("value") ? sibling.value : number + 1;
    if (sibling === item) break;
  }
  return number + ". ";
}

const PARAGRAPHS = "p, h1, h2, h3, h4, h5, h6, pre, blockquote, table, hr, :not(li) > ul, :not(li) > ol";

function textOf(root) {
  let text = "";
  let breaks = 0;
  let afterMarker = false;
  const add = (piece, keepsSpace) => {
    if (!keepsSpace && (breaks || afterMarker || /(^|\s)$/.test(text.slice(-1)))) piece = piece.replace(/^ /, "");
    if (!piece) return;
    if (breaks && text && !afterMarker) text = text.trimEnd() + "\n".repeat(breaks);
    [text, breaks, afterMarker] = [text + piece, 0, false];
  };
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) {
      const style = getComputedStyle(parentOf(node));
      const keepsSpace = style.whiteSpaceCollapse !== "collapse";
      if (style.visibility === "visible") add(keepsSpace ? node.data : node.data.replace(/[ \t\r\n]+/g, " "), keepsSpace);
      return;
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    if (node.localName === "br") return add("\n", true);
    // A button inside a bubble is the page's, such as Copy on a block of code.
    if (!isRendered(node) || (node !== root && node.matches("button, svg"))) return;
    // Some pages draw emoji as pictures.
    if (node.localName === "img") return /[\p{L}\p{N}]/u.test(node.alt) ? undefined : add(node.alt);
    const display = getComputedStyle(node).display;
    const isItem = node.localName === "li";
    const around = node.matches(PARAGRAPHS) ? 2 : /^(inline|contents|table-cell|ruby)/.test(display) ? 0 : 1;
    if (isItem) afterMarker = false;
    breaks = Math.max(breaks, around);
    if (isItem && node !== root) {
      add(markerOf(node));
      afterMarker = true;
    }
    for (const child of childrenOf(node)) read(child);
    if (display === "table-cell" && node.nextElementSibling) add(" | ");
    if (isItem) afterMarker = false;
    breaks = Math.max(breaks, around);
  };
  read(root);
  return text.trim();
}

const lettersOf = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]/gu, "");

// spellingsOf gives a message's letters as a page may render them: as typed, or with its HTML and Markdown taken as such.
function spellingsOf(message) {
  const markup = [/<\/?[a-z][^>]*>/gi, /&#?\w+;/g, /\]\([^)]*\)|^```\w+/gm, /^\s*\d+[.)]\s/gm];
  const forms = markup.reduce((so, pattern) => new Set([...so].flatMap((form) => [form, form.replace(pattern, "")])), [message]);
  return [...new Set([...forms].map(lettersOf))].filter(Boolean);
}

// A Reading is the page at one moment: the product's bubbles, and the letters of all the text outside them.
class Reading {
  bubbles = [];
  pieces = [];
  letters = "";

  constructor(replies) {
    let position = 0;
    const take = (node, text) => {
      const letters = lettersOf(text);
      if (!letters) return;
      this.pieces.push({ node, position: position++, start: this.letters.length, text });
      this.letters += letters;
    };
    walk(document.documentElement, (node) => {
      if (node.nodeType === Node.TEXT_NODE) return take(node, node.data);
      if (node.localName === "textarea" || node.isContentEditable) return false;
      if (replies && node.matches(replies)) {
        this.bubbles.push({ node, position: position++ });
        return false;
      }
      if (node.localName === "li") take(node, markerOf(node));
      if (node.localName === "img" && !/[\p{L}\p{N}]/u.test(node.alt)) take(node, node.alt);
    });
    this.startsAt = new Map(this.pieces.map((piece, i) => [piece.start, i]));
    this.startsAt.set(this.letters.length, this.pieces.length);
  }

  // copiesOf lists where a message stands whole. It may share its first piece with a name, as in "You: …".
  copiesOf(message) {
    const copies = [];
    for (const spelling of spellingsOf(message)) {
      for (let at = this.letters.indexOf(spelling); at >= 0; at = this.letters.indexOf(spelling, at + 1)) {
        const next = this.startsAt.get(at + spelling.length);
        if (next === undefined) continue;
        const first = this.pieces.findLast((piece) => piece.start <= at);
        const name = lettersOf(first.text.split(":")[0]);
        if (at === first.start || at === first.start + name.length) copies.push({ ...this.pieces[next - 1], first: first.node });
      }
    }
    return copies.sort((a, b) => a.position - b.position);
  }

  // find gives the last of the copies that are nearest to the product's bubbles. Sidebars and titles repeat a message too.
  find(message) {
    const around = new Set(this.bubbles.flatMap((bubble) => lineage(bubble.node)));
    const nearness = (copy) => lineage(copy.node).filter((node) => around.has(node)).length;
    const copies = this.copiesOf(message);
    const nearest = Math.max(...copies.map(nearness));
    return copies.findLast((copy) => nearness(copy) === nearest);
  }

  bubblesAfter(copy) {
    return this.bubbles.filter((bubble) => !copy || bubble.position > copy.position).map(({ node }) => ({ node, text: textOf(node) }));
  }
}

const textsOf = (bubbles) => bubbles.map((bubble) => bubble.text).filter(Boolean);
