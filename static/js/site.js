// What every page does around htmx: failures with a retry, the look-up dialog, and focus.
(() => {
  const failure = document.getElementById("failure");
  const lookup = document.getElementById("lookup");
  let retry = null;

  // So that a streak's days begin at the learner's midnight.
  document.cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

  function showFailure(event, message) {
    const { elt, verb, path, target, triggeringEvent } = event.detail.requestConfig;
    const submitter = triggeringEvent?.submitter;
    if (submitter?.matches(".choice")) {
      for (const choice of elt.querySelectorAll(".choice")) {
        choice.setAttribute("aria-pressed", choice === submitter);
      }
    }
    const values = submitter?.name ? { [submitter.name]: submitter.value } : {};
    retry = () => htmx.ajax(verb, path, { source: elt, target, values });
    failure.querySelector("p").textContent = message;
    // Everything outside an open dialog is inert.
    (lookup.open ? lookup : document.body).append(failure);
    failure.hidden = false;
    failure.querySelector("button").focus();
  }

  failure.querySelector("button").addEventListener("click", () => {
    failure.hidden = true;
    retry();
  });

  for (const name of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, (event) => showFailure(event, failure.dataset.offline));
  }
  document.addEventListener("htmx:responseError", (event) => {
    const page = new DOMParser().parseFromString(event.detail.xhr.responseText, "text/html");
    showFailure(event, page.querySelector("[data-reason]")?.textContent || failure.dataset.error);
  });

  document.addEventListener("htmx:afterSettle", (event) => {
    failure.hidden = true;
    if (event.target.id === "lookup-entry") {
      if (!lookup.open) lookup.showModal();
      lookup.scrollTop = 0;
    } else if (event.target.id === "main") {
      const start = event.target.querySelector("[data-focus], [autofocus]") ?? event.target;
      start.focus({ preventScroll: true });
    }
  });

  // The menu stays while the address moves on, and logging in comes back to the present one.
  document.addEventListener("htmx:pushedIntoHistory", ({ detail }) => {
    const link = document.querySelector("[data-returns]");
    if (link) link.search = new URLSearchParams({ next: detail.path });
  });

  lookup.addEventListener("click", (event) => {
    const box = lookup.getBoundingClientRect();
    const outside = event.clientY < box.top || event.clientY > box.bottom || event.clientX < box.left || event.clientX > box.right;
    if (event.target === lookup && outside) lookup.close();
  });

  // The second half of a double tap must not press what has appeared under it. It is caught before htmx sees it.
  const SWAPPED_IN = ".choice, :is(.question, .feedback, .word-hint, .playing .onward, .positions) :is(a, button), [name=put]";
  document.addEventListener("click", (event) => {
    if (event.detail < 2 || !event.target.closest(SWAPPED_IN)) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);

  // A page restored by the back button may show a question that has been answered since.
  window.addEventListener("pageshow", (event) => {
    if (event.persisted && document.querySelector(".question")) location.reload();
  });
})();
