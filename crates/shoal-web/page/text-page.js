// Draws any `Page` as HTML.

import { make, option, setEnabled, setText, unhandled } from "./dom.js";

/** @import { Draft } from "./draft.js" */
/** @import { Send } from "./engine.js" */
/** @import { Element as PageElement, Page, Paragraph } from "./types.js" */

/**
 * @typedef {object} Part An element of the page, as drawn.
 * @property {Node[]} nodes
 * @property {(now: PageElement) => void} [update] Takes the same element, further filled in.
 */

const CARD_CM = 8.56;

/**
 * Web addresses open in another tab, so that the study stays.
 * @param {string} text
 */
function withLinks(text) {
  const link = (/** @type {string} */ href) => make("a", { href, target: "_blank", rel: "noreferrer" }, href);
  return text.split(/(https?:\/\/[^\s()]*[^\s().,;:!?])/).map((part, index) => (index % 2 ? link(part) : part));
}

/** @param {Paragraph[]} paragraphs */
function prose(paragraphs) {
  /** @type {HTMLElement[]} */
  const nodes = [];
  for (const { style, spans } of paragraphs) {
    const text = spans.map((span) => make(span.strong ? "strong" : "span", {}, ...withLinks(span.text)));
    if (typeof style === "string") {
      nodes.push(
        make(/** @type {const} */ ({ Title: "h1", Heading: "h2", Body: "p" })[style], { dir: "auto" }, ...text),
      );
      continue;
    }
    if (!(nodes.at(-1) instanceof HTMLUListElement)) nodes.push(make("ul", { role: "list" }));
    nodes
      .at(-1)
      ?.append(make("li", { dir: "auto" }, make("span", { class: "marker" }, style.Item), make("span", {}, ...text)));
  }
  return nodes;
}

export class TextPage {
  #send;
  #ownLink;
  #draft;
  element = make("section", { class: "page" });
  /** What the page was built for. */
  #screen = "";
  /** The wasm's name for it. */
  #name = "";
  /** @type {Part[]} */
  #parts = [];
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  /** @type {(() => void)[]} What each number key does. A click by the script would pass for a bot's. */
  options = [];

  /**
   * @param {Send} send
   * @param {() => string} ownLink
   * @param {Draft} draft
   */
  constructor(send, ownLink, draft) {
    this.#draft = draft;
    this.#send = send;
    this.#ownLink = ownLink;
  }

  /**
   * @param {string} className
   * @param {"radio" | "checkbox"} type
   * @param {string[]} texts
   * @param {(now: PageElement, index: number) => boolean} isSelected
   * @returns {Part}
   */
  #group(className, type, texts, isSelected) {
    this.options = texts.map((_, index) => () => this.#send({ Event: { Select: index } }));
    const options = texts.map((text, index) => option(type, index, text, this.options[index]));
    const role = type === "radio" ? "radiogroup" : "group";
    const group = make(
      "div",
      { class: className, role, "aria-labelledby": "prompt" },
      ...options.map(({ label }) => label),
    );
    if (className === "scale") group.dir = "ltr";
    return {
      nodes: [group],
      update: (now) => options.forEach(({ input }, index) => (input.checked = isSelected(now, index))),
    };
  }

  /**
   * @param {Extract<PageElement, { Field: unknown }>["Field"]} field
   * @returns {Part}
   */
  #field({ answer, is_number, limits, max_characters }) {
    const shared = {
      "aria-labelledby": "prompt",
      "aria-describedby": "limits",
      autocomplete: "off",
      maxlength: String(max_characters),
    };
    // A phone's number pad has no minus sign.
    const inputmode = /^(≥ )?\d/.test(limits) ? "decimal" : "text";
    const field = is_number
      ? make("input", { ...shared, inputmode, dir: "ltr" })
      : make("textarea", { ...shared, rows: "4", dir: "auto" });
    const [screen, hint] = [this.#name, make("span", { id: "limits", class: "hint", dir: "ltr" }, limits)];
    const kept = this.#draft.read(screen);
    let isPasted = kept?.isPasted ?? false;
    field.value = answer || (kept?.text ?? "");
    this.#draft.write(screen, { text: field.value, isPasted });
    // Half a pair of surrogates is no text to the wasm.
    const typed = () => new TextDecoder().decode(new TextEncoder().encode(field.value));
    const tell = () => {
      if (isPasted) this.#send("Pasted");
      this.#send({ Event: { Type: typed() } });
    };
    field.addEventListener("input", (event) => {
      isPasted ||= event instanceof InputEvent && /^insertFrom(Paste|Drop)/.test(event.inputType);
      this.#draft.write(screen, { text: typed(), isPasted });
      tell();
    });
    return {
      nodes: [make("div", { class: "field" }, field, hint)],
      update: (now) => {
        if (typeof now !== "object" || !("Field" in now)) return;
        setText(hint, now.Field.limits);
        // A new screen takes no input at first, and what was typed meanwhile is not thrown away.
        if (now.Field.answer !== typed()) tell();
      },
    };
  }

  /** @returns {Part} */
  #gauge() {
    const box = make("div", { class: "bank-card" });
    const slider = make("input", {
      type: "range",
      min: "150",
      max: "700",
      value: "320",
      "aria-labelledby": "title",
      dir: "ltr",
    });
    const resize = () => (box.style.width = `${slider.value}px`);
    slider.addEventListener("input", () => {
      resize();
      this.#send({ Gauge: (slider.valueAsNumber * devicePixelRatio) / CARD_CM });
    });
    resize();
    return { nodes: [slider, box] };
  }

  /**
   * It is only text, since a click on a link would write its key to the browser's history.
   * @param {{ copy: string, copied: string }} labels
   * @returns {Part}
   */
  #linkToCopy({ copy, copied }) {
    const link = make("span", { dir: "ltr" }, this.#ownLink());
    const button = make("button", { dir: "auto", "aria-live": "polite" }, copy);
    button.addEventListener("click", () => {
      // Plain http has no `navigator.clipboard`. If neither way works, the text stays selected.
      getSelection()?.selectAllChildren(link);
      const confirm = () => setText(button, copied);
      if (document.execCommand("copy")) confirm();
      else navigator.clipboard?.writeText(this.#ownLink()).then(confirm, () => {});
    });
    return { nodes: [make("p", { class: "own-link" }, link, button)] };
  }

  /**
   * @param {PageElement} element
   * @returns {Part}
   */
  #part(element) {
    if (element === "CardGauge") return this.#gauge();
    if ("OwnLink" in element) return this.#linkToCopy(element.OwnLink);
    if ("Title" in element) return { nodes: [make("h1", { dir: "auto", id: "title" }, element.Title)] };
    if ("Prompt" in element) return { nodes: [make("h1", { dir: "auto", id: "prompt" }, element.Prompt)] };
    if ("Text" in element) return { nodes: [make("p", { dir: "auto" }, element.Text)] };
    if ("Prose" in element) return { nodes: prose(element.Prose) };
    if ("Card" in element)
      return { nodes: [make("p", { class: "card", dir: "auto" }, make("strong", {}, element.Card))] };
    if ("Field" in element) return this.#field(element.Field);
    if ("Hint" in element) {
      const hint = make("p", { class: "hint", dir: "auto", "aria-live": "polite" }, element.Hint);
      return { nodes: [hint], update: (now) => typeof now === "object" && "Hint" in now && setText(hint, now.Hint) };
    }
    if ("Keepsake" in element) {
      const { text, hint } = element.Keepsake;
      return {
        nodes: [
          make(
            "div",
            { class: "card" },
            make("h2", { dir: "auto" }, text),
            make("p", { class: "hint", dir: "auto" }, hint),
          ),
        ],
      };
    }
    if ("Statement" in element) {
      const tick = () => this.#send({ Event: { Tick: element.Statement.index } });
      const { input, label } = option("checkbox", element.Statement.index, element.Statement.text, tick);
      this.options.push(tick);
      return {
        nodes: [label],
        update: (now) => (input.checked = typeof now === "object" && "Statement" in now && now.Statement.is_ticked),
      };
    }
    if ("Options" in element) {
      const { options, takes_several } = element.Options;
      const texts = options.map(([text]) => text);
      return this.#group(
        "options",
        takes_several ? "checkbox" : "radio",
        texts,
        (now, index) => typeof now === "object" && "Options" in now && now.Options.options[index][1],
      );
    }
    if ("Scale" in element) {
      return this.#group(
        "scale",
        "radio",
        element.Scale.labels,
        (now, index) => typeof now === "object" && "Scale" in now && now.Scale.selected === index,
      );
    }
    // The style sheet has its own gaps.
    if ("Gap" in element) return { nodes: [] };
    return unhandled(element);
  }

  /** @param {Page} page */
  #build(page) {
    this.options = [];
    const [body, footer] = [page.body, page.footer].map((elements) => elements.map((element) => this.#part(element)));
    this.#parts = [...body, ...footer];
    this.#buttons = page.buttons.map(({ label, event, is_main }) => {
      const button = make("button", { class: is_main ? "main" : "", dir: "auto" }, label);
      button.addEventListener("click", () => this.#send({ Event: event }));
      return button;
    });
    const buttons = make("div", { class: page.stacks_buttons ? "buttons stacked" : "buttons" }, ...this.#buttons);
    const nodes = (/** @type {Part[]} */ parts) => parts.flatMap((part) => part.nodes);
    this.element.replaceChildren(...nodes(body), make("div", { class: "footer" }, ...nodes(footer), buttons));
    this.element.classList.toggle("centred", page.is_centred);
    // A screen reader starts on what has the focus.
    const first = this.element.querySelector(".field > :first-child") ?? this.element.querySelector("h1, h2, p");
    if (first instanceof HTMLElement) {
      if (!first.closest(".field")) first.tabIndex = -1;
      first.focus({ preventScroll: true });
    }
    scrollTo(0, 0);
  }

  /**
   * @param {string} screen
   * @param {Page | null} page
   */
  show(screen, page) {
    const elements = page ? [...page.body, ...page.footer] : [];
    const shape = `${screen} ${elements.length} ${page?.buttons.length}`;
    this.element.hidden = !page;
    // The answer has been sent, or else the session still has it.
    if (screen !== this.#name && this.#draft.read(this.#name)) this.#draft.write(this.#name, null);
    this.#name = screen;
    if (shape !== this.#screen && page) this.#build(page);
    this.#screen = shape;
    elements.forEach((element, index) => this.#parts[index].update?.(element));
    page?.buttons.forEach((button, index) => setEnabled(this.#buttons[index], button.is_enabled));
  }
}
