// Speaks to the person who teaches a page, and hears their clicks. Go has the lesson; this keeps only the present step.

const PANEL_STYLE = `
  :host { all: initial; position: fixed; inset: 12px 12px auto auto; z-index: 2147483647; }
  :host([left]) { inset: 12px auto auto 12px; }
  :host([mode=wait]) { pointer-events: none; }
  section { text-shadow: none; width: 270px; max-height: 80vh; overflow: auto; padding: 14px; border: 3px solid #f5b700; border-radius: 10px;
    background: #fffdf5; color: #1a1a1a; font: 15px/1.4 system-ui, sans-serif; box-shadow: 0 4px 18px #0007; }
  h2 { margin: 0 0 8px; font-size: 13px; color: #5c5c5c; }
  p { margin: 0 0 10px; }
  .problem { color: #a11212; font-weight: 600; }
  blockquote { margin: 0 0 10px; padding: 4px 8px; border-left: 3px solid #f5b700; background: #f2efe2; font-size: 13px; white-space: pre-wrap; }
  button { margin: 4px 6px 0 0; padding: 6px 12px; border: 1px solid #777; border-radius: 6px; background: #fff; color: inherit; font: inherit; cursor: pointer; }
  .main { background: #f5b700; border-color: #f5b700; font-weight: 600; }
  .move { float: right; margin: -4px 0 0; padding: 0 6px; font-size: 12px; }`;

let panel;
let step = {};
// pointed holds the elements that were clicked since Go last cleared it.
let pointed = [];

const isPointing = () => ["box", "button", "text"].includes(step.mode);

const tell = (event) => window.memauditTell(JSON.stringify(event));

const make = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more);

// show is called at every glance, since a page that loads anew loses the panel.
memaudit.show = (next) => {
  if (!panel?.isConnected) {
    panel = document.documentElement.appendChild(document.createElement(PANEL));
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(PANEL_STYLE);
    panel.attachShadow({ mode: "open" }).adoptedStyleSheets = [sheet];
  } else if (JSON.stringify(next) === JSON.stringify(step)) {
    return;
  }
  step = next;
  panel.setAttribute("mode", step.mode);
  const section = make("section", "");
  section.append(
    make("button", "Move", { className: "move", onclick: () => panel.toggleAttribute("left") }),
    make("h2", "memaudit: " + step.title),
    ...(step.problem ? [make("p", step.problem, { className: "problem" })] : []),
    make("p", step.text),
    ...(step.quotes ?? []).map((quote) => make("blockquote", quote)),
    ...(step.buttons ?? []).map((button, i) => make("button", button, { className: i || isPointing() ? "" : "main", onclick: () => tell({ button }) })),
  );
  panel.shadowRoot.replaceChildren(section);
};

const EDITABLE = "textarea, input:is([type=text], [type=search], :not([type])), [contenteditable]:not([contenteditable=false])";
const CONTROL = "button, a, [role=button], [role=menuitem], input, summary, [onclick], [tabindex]:not([tabindex='-1'])";

function boxNear(element) {
  for (const around of lineage(element).slice(0, 3)) {
    const box = around.closest(EDITABLE) ?? [...around.querySelectorAll(EDITABLE)].find(isVisible);
    if (box && around !== document.body && around !== document.documentElement) return box;
  }
}

// A click in a bubble's margin means the text that is nearest to it.
function textNear(element, { clientY }) {
  const distance = (node) => {
    const range = new Range();
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    return Math.max(box.top - clientY, clientY - box.bottom, 0);
  };
  const nearest = wordsIn(element).sort((a, b) => distance(a) - distance(b))[0];
  return nearest && blockOf(nearest instanceof Element ? nearest : parentOf(nearest));
}

function flash(element) {
  element.animate([{ outline: "3px solid #f5b700" }, { outline: "3px solid transparent" }], 1200);
}

function hear(event) {
  const path = event.composedPath().filter((node) => node instanceof Element);
  if (path.includes(panel) || !(isPointing() || step.mode === "follow")) return;
  if (isPointing()) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  if (event.type !== "pointerdown") return;
  const control = path.slice(0, 5).find((element) => element.matches(CONTROL)) ?? path.find((element) => !(element instanceof SVGElement));
  // A stray click in the conversation is no step towards a new chat.
  if (step.mode === "follow" && path.some((element) => element.matches(step.apartFrom))) return;
  const chosen = step.mode === "box" ? boxNear(path[0]) : step.mode === "text" ? textNear(path[0], event) : control;
  if (!chosen) return tell({ missed: true });
  flash(chosen);
  pointed.push(chosen);
  tell({ selector: step.mode === "text" ? "" : selectorOf(chosen) });
}

for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"]) addEventListener(type, hear, true);

memaudit.forget = () => void (pointed = []);

memaudit.replies = (turn) => (pointed.length >= 2 ? repliesFrom(turn, ...pointed.slice(-2)) : null);

// wording leaves out digits, since clocks go on while a page is at rest.
memaudit.wording = () => new Reading().letters.replace(/\d/g, "");

let samples = [];
let sampler;

// record notes, many times a second, how the marks differ from those at rest, and how much of the reply there is.
memaudit.record = ({ page, message }) => {
  const watched = page.replies && new Exchange(page, message);
  const atRest = memaudit.marks();
  const sample = () => {
    const marks = memaudit.marks();
    samples.push({
      at: Math.round(performance.now()),
      size: watched ? lettersOf(watched.look().bubbles.join("")).length : 0,
      added: Object.fromEntries(Object.entries(marks).filter(([mark]) => !(mark in atRest))),
      lost: Object.keys(atRest).filter((mark) => !(mark in marks)),
    });
  };
  const most = 5000;
  clearInterval(sampler);
  samples = [];
  sampler = setInterval(() => samples.length < most && sample(), 40);
};

memaudit.recorded = () => {
  clearInterval(sampler);
  return samples;
};
