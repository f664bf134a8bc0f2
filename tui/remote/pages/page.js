"use strict";
const byId = id => document.getElementById(id);

// Storage may be switched off or full, and the forms work without it.
const kept = {
  get(key) { try { return localStorage.getItem(key); } catch { return null; } },
  set(key, value) { try { localStorage.setItem(key, value); } catch {} },
  drop(key) { try { localStorage.removeItem(key); } catch {} },
};

// A page that answered a refused form is reloaded without sending the form again.
history.replaceState(null, "", location.href);

addEventListener("submit", event => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A plain address has no navigator.clipboard. Where the old command fails too, the message is left selected.
function offerCopy(button, message) {
  button.addEventListener("click", () => {
    const plainText = event => {
      event.clipboardData.setData("text/plain", message.textContent);
      event.preventDefault();
    };
    document.activeElement.blur();
    getSelection().selectAllChildren(message);
    addEventListener("copy", plainText);
    const copied = document.execCommand("copy");
    removeEventListener("copy", plainText);
    if (copied) getSelection().removeAllRanges();
    button.textContent = copied ? "Copied" : "Copy the selected text by hand";
    button.classList.add("copied");
  });
}

// The draft belongs to the study. This device holds it only until the study has it.
function keepReply(form, box) {
  const { run, item } = Object.fromEntries(new FormData(form));
  const key = [document.baseURI, run, item].join(" ");
  let saving = null;
  async function save() {
    for (let sent; sent !== box.value;) {
      sent = box.value;
      const body = new URLSearchParams({ run, item, reply: sent, do: "autosave" });
      const saved = await fetch("run", { method: "POST", body }).then(answer => answer.ok, () => false);
      byId("unsaved").hidden = saved;
      if (saved && sent === box.value) kept.drop(key);
    }
  }
  function changed() {
    kept.set(key, box.value);
    saving ??= save().finally(() => { saving = null; });
  }
  function resume() {
    const waiting = kept.get(key);
    if (waiting === null) return;
    box.value = waiting;
    changed();
  }
  box.addEventListener("input", changed);
  box.addEventListener("paste", () => {
    const anotherBubble = box.selectionStart === box.value.length && /\S$/.test(box.value);
    if (anotherBubble) box.setRangeText("\n\n", box.value.length, box.value.length, "end");
  });
  addEventListener("online", resume);
  resume();
}

// A screenshot goes to the draft at once, since no page can choose a file again after a reload.
function uploadAtOnce(chooser) {
  chooser.addEventListener("change", () => {
    const size = [...chooser.files].reduce((sum, file) => sum + file.size, 0);
    if (size <= Number(chooser.dataset.limit)) return byId("attach").click();
    chooser.value = "";
    alert("That is too large to upload. Choose a smaller file.");
  });
}

// A mark that wants a note waits for it, and Enter or Save then gives the mark.
function askForNotes(form, note) {
  const { code, round, revising } = Object.fromEntries(new FormData(form));
  const key = [document.baseURI, code, round, revising].join(" ");
  const gaveAway = form.elements.gave_away;
  const draft = JSON.parse(kept.get(key));
  if (draft) [note.value, gaveAway.checked] = draft;
  form.addEventListener("input", () => kept.set(key, JSON.stringify([note.value, gaveAway.checked])));

  // The next response can be here before the second half of a double tap, which would mark it unread.
  document.querySelector(".marks").addEventListener("click", event => {
    if (event.detail > 0 && performance.now() < 500) event.preventDefault();
  });
  let chosen = null, sent = false;
  form.addEventListener("submit", event => {
    const button = event.submitter, wanted = button.dataset.note;
    const ready = !wanted || note.value.trim() !== "" || wanted === "optional" && chosen === button;
    if (ready && !sent) {
      sent = true;
      setTimeout(() => { sent = false; }, 2000);
      return kept.drop(key);
    }
    event.preventDefault();
    if (ready) return;
    chosen?.classList.remove("chosen");
    chosen = button;
    chosen.classList.add("chosen");
    byId("why").textContent = `Why ${button.lastChild.textContent}? A note is ${wanted}.`;
    byId("asking").hidden = false;
    note.focus();
  });
  byId("save").addEventListener("click", () => chosen.click());
  note.addEventListener("keydown", event => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (chosen) chosen.click(); else note.blur();
  });
}

addEventListener("keydown", event => {
  const typing = event.target.matches("textarea, select, input[type=text]");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = [...document.querySelectorAll("[data-key]")].find(each => each.dataset.key === event.key);
  if (!control) return;
  event.preventDefault();
  control.scrollIntoView({ block: "nearest" });
  if (control.matches("textarea")) return control.focus();
  control.click();
  if (control.matches("summary")) control.parentElement.querySelector("input[type=text]")?.focus();
});

if (byId("copy")) offerCopy(byId("copy"), byId("say"));
if (byId("reply")) keepReply(byId("entry"), byId("reply"));
if (byId("screenshot")) uploadAtOnce(byId("screenshot"));
if (byId("mark")) askForNotes(byId("mark"), byId("note"));
if (byId("idle")) setTimeout(() => location.replace(document.baseURI), 20000);
