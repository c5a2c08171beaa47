// A teacher's pages: printing, confirmations, sizes checked before sending, and open edits.
(() => {
  // The server refuses a larger form with an error page, which would lose the pasted text.
  const LARGEST_PASTE = 2_400_000;

  for (const button of document.querySelectorAll("[data-print]")) {
    button.hidden = false;
    button.addEventListener("click", () => window.print());
  }

  document.addEventListener("submit", (event) => {
    const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
    if (question && !window.confirm(question)) event.preventDefault();
  });

  document.querySelector("[data-too-large]")?.addEventListener("input", ({ target, currentTarget }) => {
    const size = target.files ? target.files[0]?.size : new Blob([target.value]).size;
    const tooLarge = size > (target.dataset.largest ?? LARGEST_PASTE);
    target.setCustomValidity(tooLarge ? currentTarget.dataset.tooLarge : "");
    if (tooLarge) target.reportValidity();
  });

  // An open edit lives only in the page.
  const isEdited = (field) => field.value !== field.defaultValue;
  let sentForm = null;
  document.addEventListener("submit", (event) => (sentForm = event.defaultPrevented ? null : event.target));
  window.addEventListener("beforeunload", (event) => {
    const editors = [...document.querySelectorAll("form:has([name=explanation])")].filter((form) => form !== sentForm);
    const holdsWork = (form) => form.querySelector(".errorlist") || [...form.querySelectorAll("textarea, [type=text]")].some(isEdited);
    if (editors.some(holdsWork)) event.preventDefault();
  });

  // The control that was used is often gone after a card is replaced.
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (!target.matches(".problem") || document.activeElement !== document.body) return;
    (target.querySelector("[aria-invalid]") ?? target.querySelector("[name=text]") ?? target).focus();
  });
})();
