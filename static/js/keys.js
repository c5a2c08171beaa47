// An element with data-key is clicked by that key, and Enter in a blank goes on to the next empty one.
document.addEventListener("keydown", (event) => {
  // Safari ends composition before the Enter that confirms it, and marks that Enter with 229 only.
  if (event.isComposing || event.keyCode === 229) {
    if (event.key === "Enter") event.preventDefault();
    return;
  }
  if (event.key === "Enter" && event.target.matches(".typed")) {
    const blanks = [...event.target.form.querySelectorAll(".typed")];
    const next = blanks.slice(blanks.indexOf(event.target) + 1).find((blank) => !blank.value.trim());
    if (next) event.preventDefault();
    return next?.focus();
  }
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input:not([type=radio]), textarea, select, dialog")) return;
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
  const element = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (element) {
    event.preventDefault();
    element.click();
  }
});
