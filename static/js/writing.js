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

// On a phone the result begins below the screen, where it would seem that nothing had happened.
document.addEventListener("htmx:afterSettle", (event) => {
  const heading = event.target.id === "main" && event.target.querySelector("[data-focus]");
  if (heading && heading.getBoundingClientRect().top > 0.6 * innerHeight) heading.scrollIntoView();
});

// Kept in this page's history entry, so that the text is there after Back or a reload, and nowhere else.
(() => {
  const field = () => document.querySelector("#writing textarea");
  const keep = () => field() && history.replaceState({ ...history.state, text: field().value }, "");
  window.addEventListener("pageshow", () => {
    if (history.state?.text) field().value = history.state.text;
  });
  for (const type of ["change", "click", "htmx:afterSettle"]) document.addEventListener(type, keep);
  // Safari refuses more than a hundred changes of the history in ten seconds.
  let pause;
  document.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(keep, 300);
  });
})();
