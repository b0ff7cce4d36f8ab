// The playground's editor. It is large, so it has a bundle that imports nothing of the player's.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
/** @import { StateEffectType } from "@codemirror/state" */

/** @type {StateEffectType<number | null>} Where the line at fault starts. */
const blame = StateEffect.define();
const AT_FAULT = Decoration.line({ class: "at-fault" });
const fault = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged }) {
    const start = effects.find((effect) => effect.is(blame))?.value;
    if (typeof start === "number") return Decoration.set(AT_FAULT.range(start));
    return docChanged || start === null ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Tab is left to the browser, so that the keyboard can always leave. */
export class Editor {
  #view = new EditorView();
  #extensions;

  /** @param {string} name For a screen reader. @param {(text: string) => void} onChange */
  constructor(name, onChange) {
    this.element = this.#view.dom;
    this.#extensions = [
      lineNumbers(),
      history(),
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      fault,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange(this.text)),
    ];
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Another text, with a history of its own. @param {string} doc */
  open(doc) {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
  }

  /** An edit, which can be undone. @param {string} insert */
  replace(insert) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
    this.#view.focus();
  }

  /** Marks a line until the next edit, and puts the cursor there. @param {number | null} line */
  mark(line) {
    if (line === null) return this.#view.dispatch({ effects: blame.of(null) });
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    const effects = [blame.of(from), EditorView.scrollIntoView(from)];
    this.#view.dispatch({ effects, selection: { anchor: to } });
  }
}
