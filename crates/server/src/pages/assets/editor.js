// Makes a textarea fit for code: line numbers, and indentation by Tab and Enter.

const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];
const LONGEST_UNDOABLE = 10_000;
const CLOSERS = { "{": "}", "[": "]", "(": ")" };

/** `unit` gives one level of indentation. Returns two ways to replace the whole text. */
export function editor(area, gutter, unit) {
  // Tab indents only once someone works in the text, so that tabbing through the page never stops here.
  let ownsTab = false;

  const lineStart = (position) => (position === 0 ? 0 : area.value.lastIndexOf("\n", position - 1) + 1);
  const beforeCaret = () => area.value.slice(lineStart(area.selectionStart), area.selectionStart);

  // Unlike setRangeText, execCommand keeps the undo history, but it takes seconds over a long file.
  function replace(start, end, text) {
    if (start === end && !text) return;
    area.setSelectionRange(start, end);
    const isUndoable = document.activeElement === area && text.length <= LONGEST_UNDOABLE;
    if (isUndoable && document.execCommand(text ? "insertText" : "delete", false, text)) return;
    area.setRangeText(text, start, end, "end");
    area.dispatchEvent(new Event("input"));
  }

  function shiftLines(change) {
    const { selectionStart: from, selectionEnd: to, value } = area;
    const start = lineStart(from);
    const lastBreak = value.indexOf("\n", Math.max(from, to - 1));
    const end = lastBreak < 0 ? value.length : lastBreak;
    const lines = value.slice(start, end).split("\n").map(change).join("\n");
    replace(start, end, lines);
    const caret = Math.max(start, from + lines.length - (end - start));
    area.setSelectionRange(...(from === to ? [caret, caret] : [start, start + lines.length]));
  }

  const outdented = (line) => line.replace(/^(\t| {1,4})/, "");

  function tab(isBackwards) {
    const { selectionStart: from, selectionEnd: to } = area;
    if (isBackwards) shiftLines(outdented);
    else if (from !== to) shiftLines((line) => line && unit() + line);
    else replace(from, to, unit().slice(beforeCaret().length % unit().length));
  }

  function newLine() {
    const { selectionStart: from, selectionEnd: to, value } = area;
    const margin = beforeCaret().match(/^[ \t]*/)[0];
    const last = beforeCaret().trimEnd().at(-1);
    const opening = `\n${margin}${last === ":" || last in CLOSERS ? unit() : ""}`;
    const closing = last in CLOSERS && value[to] === CLOSERS[last] ? `\n${margin}` : "";
    replace(from, to, opening + closing);
    area.setSelectionRange(from + opening.length, from + opening.length);
  }

  /** Whether the key was dealt with. */
  function press({ key, shiftKey }) {
    const { selectionStart: from, selectionEnd: to } = area;
    const isInMargin = from === to && /^[ \t]+$/.test(beforeCaret());
    if (key === "Tab" && ownsTab) tab(shiftKey);
    else if (key === "Enter") newLine();
    else if (key === "}" && isInMargin) replace(lineStart(from), to, `${outdented(beforeCaret())}}`);
    else if (key === "Backspace" && isInMargin && !beforeCaret().includes("\t")) {
      replace(from - (beforeCaret().length % 4 || 4), to, "");
    } else return false;
    return true;
  }

  function number() {
    const count = area.value.split("\n").length;
    gutter.textContent = Array.from({ length: count }, (_, line) => line + 1).join("\n");
    gutter.scrollTop = area.scrollTop;
  }

  area.addEventListener("keydown", (event) => {
    if (event.isComposing || MODIFIERS.includes(event.key)) return;
    if (event.key !== "Tab") ownsTab = event.key !== "Escape";
    if (!event.ctrlKey && !event.metaKey && !event.altKey && press(event)) event.preventDefault();
  });
  area.addEventListener("pointerdown", () => (ownsTab = true));
  area.addEventListener("blur", () => (ownsTab = false));
  area.addEventListener("input", number);
  area.addEventListener("scroll", () => (gutter.scrollTop = area.scrollTop));
  number();

  function rewind() {
    area.setSelectionRange(0, 0);
    area.scrollTo(0, 0);
    number();
  }

  return {
    /** As another document, with no undo. */
    load(text) {
      area.value = text;
      rewind();
    },
    /** As an edit that can be undone. */
    overwrite(text) {
      area.focus();
      replace(0, area.value.length, text);
      rewind();
    },
  };
}
