// Tapping a word of a sentence shows its pinyin and meaning. Only a part of a page with data-words allows it.
(() => {
  const SENTENCES = "[data-words] :is(.sentence, .sentences li, .examples li, .misused, .definition, blockquote)";
  const SKIPPED = ".hidden-visually, .translation, .label, rt";
  // Characters on each side of the tap that the server needs to find the word's ends.
  const CONTEXT = 16;
  const panel = document.getElementById("word");
  const entry = document.getElementById("word-entry");
  let sent = [];

  function charactersOf(sentence) {
    const characters = [];
    const walker = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const isSkipped = node.parentElement.closest(SKIPPED);
      let offset = 0;
      for (const character of node.data) {
        const range = new Range();
        range.setStart(node, offset);
        range.setEnd(node, (offset += character.length));
        // A space keeps the words on either side of a blank apart.
        characters.push({ text: isSkipped ? " " : character, range });
      }
    }
    return characters;
  }

  function isUnder({ clientX, clientY }, { text, range }) {
    const box = range.getBoundingClientRect();
    const leading = box.height / 4;
    const isInside = clientX >= box.left && clientX <= box.right && clientY >= box.top - leading && clientY <= box.bottom + leading;
    return isInside && /\p{Script=Han}/u.test(text);
  }

  // Beside the tapped line, on the side that has more room.
  function place(line) {
    const isAbove = line.top > innerHeight / 2;
    panel.style.top = isAbove ? "auto" : `${line.bottom}px`;
    panel.style.bottom = isAbove ? `${innerHeight - line.top}px` : "auto";
  }

  function close() {
    panel.hidden = true;
    sent = [];
    CSS.highlights?.delete("word");
  }

  document.addEventListener("click", (event) => {
    const target = event.target;
    close();
    const sentence = target.closest(SENTENCES);
    // The idiom that an open question tests is for the learner to judge.
    if (!sentence || target.closest("a, button, .question .tested") || !getSelection().isCollapsed) return;
    const characters = charactersOf(sentence);
    const at = characters.findIndex((character) => isUnder(event, character));
    if (at < 0) return;
    const from = Math.max(0, at - CONTEXT);
    sent = characters.slice(from, at + CONTEXT);
    const query = new URLSearchParams({ text: sent.map(({ text }) => text).join(""), at: at - from });
    // Everything outside an open dialog is inert.
    (sentence.closest("dialog") ?? document.body).append(panel);
    place(characters[at].range.getBoundingClientRect());
    htmx.ajax("GET", `${panel.dataset.url}?${query}`, { source: entry, target: entry });
  });

  entry.addEventListener("htmx:afterSwap", () => {
    const word = entry.querySelector(".word");
    if (!word || !sent.length) return;
    panel.hidden = false;
    const ranges = sent.slice(word.dataset.start, word.dataset.end).map(({ range }) => range);
    CSS.highlights?.set("word", new Highlight(...ranges));
  });

  document.addEventListener("scroll", (event) => event.target !== panel && close(), true);
  document.addEventListener("keydown", (event) => event.key === "Escape" && close());
  document.addEventListener("htmx:beforeSwap", (event) => event.target.id === "main" && close());
  document.getElementById("lookup").addEventListener("close", close);
})();
