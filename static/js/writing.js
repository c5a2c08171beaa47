// The button that puts a blank at the cursor, in place of whatever is selected.
htmx.onLoad(() => {
  const button = document.getElementById("insert-blank");
  if (!button?.hidden) return;
  button.hidden = false;
  button.addEventListener("click", () => {
    const field = button.form.elements.text;
    field.setRangeText("____", field.selectionStart, field.selectionEnd, "end");
    field.focus();
  });
});
