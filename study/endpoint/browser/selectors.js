// Names elements by selectors that are likely to hold on another day, in another account.

const MEANINGFUL = /user|assistant|bot|role|author|sender|message|msg|mes\b|mes_|markdown|content|text$|reply|bubble|chat|compos|send|submit|new/i;
const SIGN_OF_WRITING = /stop|generat|stream|typing|busy|think|pending|writing|abort/i;
const PASSING = /focus|hover|active|selected|empty|blank|last|first|current|open|closed|disabled|fade|anim|transition|state/i;
// Digits and the punctuation of utility classes betray a name that a build made up.
const isPlain = (name) => /^[a-z_][a-z_ -]{0,40}$/i.test(name);

// tokensOf gives every simple selector that the element matches, each with a cost: the lower, the safer.
function tokensOf(element) {
  const tokens = [];
  const add = (selector, cost) => tokens.push({ selector, cost: cost - (MEANINGFUL.test(selector) ? 2 : 0) });
  if (isPlain(element.id)) add("#" + CSS.escape(element.id), 3);
  for (const name of element.classList) {
    if (isPlain(name)) add("." + CSS.escape(name), 5);
    else if (/^[a-z_][\w-]*$/i.test(name)) add("." + CSS.escape(name), 9);
  }
  for (const { name, value } of element.attributes) {
    if (["id", "class", "style"].includes(name) || !isPlain(name)) continue;
    // Other values may be a person's or a character's name, which the plan would publish.
    const isSetting = /^(true|false|user|assistant|bot|ai|model|submit)$/.test(value) || /^(role|type|data-(test-?id|slot|role|state|status))$/.test(name);
    if (value === "") add(`${element.localName}[${name}]`, 6);
    else if (isSetting && isPlain(value)) add(`[${name}="${value}"]`, 4);
    else if (name === "aria-label" && isPlain(value) && element.matches("button, a, [role=button]")) add(`[${name}="${value}"]`, 6);
  }
  if (!element.matches("div, span")) add(element.localName, element.matches("textarea") || element.localName.includes("-") ? 3.5 : 7);
  return tokens.sort((a, b) => a.cost - b.cost);
}

const lastingTokensOf = (element) => tokensOf(element).filter((token) => !PASSING.test(token.selector)).slice(0, 8);

// selectorsFor qualifies each of an element's own tokens by each of its ancestors', cheapest first.
function selectorsFor(element, own, extraOf = () => []) {
  const selectors = [...own];
  let above = element.parentElement;
  for (let level = 1; above && level <= 8; level++, above = above.parentElement) {
    for (const outer of [...lastingTokensOf(above), ...extraOf(above)]) {
      for (const inner of own) selectors.push({ selector: outer.selector + " " + inner.selector, cost: outer.cost + inner.cost + level / 10 });
    }
  }
  return selectors.sort((a, b) => a.cost - b.cost);
}

function pathTo(element) {
  const place = [...element.parentNode.children].indexOf(element) + 1;
  const step = `${element.localName}:nth-child(${place})`;
  const parent = element.parentElement;
  if (!parent) return step;
  return (isPlain(parent.id) ? "#" + CSS.escape(parent.id) : pathTo(parent)) + " > " + step;
}

// selectorOf names one control and no other that is visible.
function selectorOf(element) {
  // A class that only styles this control now may style a bubble too once there is one.
  const withTag = ({ selector, cost }) => ({ selector: selector[0] === "." && !element.matches("div, span") ? element.localName + selector : selector, cost });
  const own = lastingTokensOf(element).map(withTag);
  if (element.isContentEditable) own.forEach((token) => (token.selector += token.selector.includes("contenteditable") ? "" : "[contenteditable]"));
  for (const icon of element.querySelectorAll("svg, i")) {
    for (const token of lastingTokensOf(icon)) own.push({ selector: `${element.localName}:has(${token.selector})`, cost: token.cost - 0.5 });
  }
  const visible = renderedElements().filter(isVisible);
  const unique = ({ selector }) => visible.every((other) => other === element || !other.matches(selector));
  return selectorsFor(element, own).find(unique)?.selector ?? pathTo(element);
}

// marks are the tokens of all that is visible, with their costs as a sign of writing.
memaudit.marks = () => {
  const marks = {};
  for (const element of renderedElements().filter(isVisible)) {
    const id = isPlain(element.id) ? "#" + CSS.escape(element.id) : "";
    for (const { selector, cost } of tokensOf(element)) {
      const bonus = SIGN_OF_WRITING.test(selector) ? 10 : 0;
      marks[selector] = cost - bonus;
      const qualifier = selector.match(/^\..*|\[.*/)?.[0];
      if (id && qualifier) marks[id + qualifier] = cost - bonus + 1;
    }
  }
  return marks;
};

const PROSE = ":is(p, ul, ol, pre, blockquote, table, h1, h2, h3, h4, h5, h6)";

function blockOf(element) {
  return lineage(element).find((e) => !/^(inline|contents)$/.test(getComputedStyle(e).display));
}

// wordsIn lists the nodes that give an element its text.
function wordsIn(element) {
  const nodes = [];
  walk(element, (node) => {
    if (node.nodeType === Node.TEXT_NODE ? node.data.trim() : node.localName === "li" && !node.textContent.trim()) nodes.push(node);
    return node === element || !node.matches?.("button, svg");
  });
  return nodes;
}

// selectorsOfReply offers ways to name what holds a reply's first block, and nothing that holds our message.
function selectorsOfReply(first, ours) {
  const theirs = lineage(first);
  const holdsOurs = lineage(ours).filter((node) => node instanceof Element);
  const onlyOurs = holdsOurs.filter((element) => !theirs.includes(element));
  // Some pages mark only the person's bubbles.
  const notOurs = (element) =>
    onlyOurs.flatMap(lastingTokensOf).filter((token) => !element.matches(token.selector)).slice(0, 8).flatMap((token) =>
      lastingTokensOf(element).map((own) => ({ selector: `${own.selector}:not(${token.selector})`, cost: own.cost + token.cost + 2 })));
  return theirs.filter((element) => !holdsOurs.includes(element)).flatMap((element, level) => {
    const bare = element.matches(PROSE + ", li") && !element.classList.length;
    // A reply that has only paragraphs today may have a list tomorrow.
    const own = bare ? [{ selector: PROSE, cost: 20 }] : [...lastingTokensOf(element), ...notOurs(element)];
    const fits = ({ selector }) => element.matches(selector) && !holdsOurs.some((node) => node.matches(selector));
    return selectorsFor(element, own, notOurs).filter(fits).slice(0, 10).map(({ selector, cost }) => ({ selector, cost: cost + level / 2 }));
  });
}

// repliesFrom keeps a selector only if it gives just the text from one block to the other, and the earlier replies too.
function repliesFrom({ message, earlier }, first, last) {
  const whole = new Reading();
  const within = (node, block) => lineage(node).includes(block);
  const start = whole.pieces.find((piece) => within(piece.node, first))?.position ?? Infinity;
  const ours = whole.copiesOf(message).findLast((copy) => copy.position < start);
  if (!ours) return null;
  const replyLetters = (turn) => lettersOf(turn.bubbles.join(""));
  const stillShown = earlier.filter((turn) => turn.bubbles.every((text) => whole.letters.includes(lettersOf(text))));
  const fitting = selectorsOfReply(first, ours.node).flatMap(({ selector, cost }) => {
    const reading = new Reading(selector);
    const after = (said) => {
      const copy = reading.find(said);
      return copy && reading.bubblesAfter(copy).filter((bubble) => bubble.text);
    };
    const bubbles = after(message);
    if (!bubbles?.length || !within(wordsIn(bubbles[0].node)[0], first) || !within(wordsIn(bubbles.at(-1).node).at(-1), last)) return [];
    const readsAsBefore = (turn) => lettersOf(textsOf(after(turn.message) ?? []).join("")).startsWith(replyLetters(turn));
    return stillShown.every(readsAsBefore) ? [{ selector, cost, pieces: bubbles.length, bubbles: textsOf(bubbles) }] : [];
  });
  return fitting.sort((a, b) => a.pieces - b.pieces || a.cost - b.cost)[0];
}
