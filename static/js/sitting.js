// The clock and the saving of an exam or a mock paper. The server keeps the real clock, and pages work without this file.
(() => {
  const SHOWN_FROM_SECONDS = 10 * 3600;
  const URGENT_SECONDS = 60;
  const TYPING_PAUSE_MS = 600;
  const RETRY_MS = 2000;
  const TIMEOUT_MS = 8000;

  // Counted from the seconds that the server sent, so a device whose clock is wrong still shows the truth.
  let ticking;
  function startTimer() {
    clearInterval(ticking);
    const timer = document.querySelector("[role=timer]");
    if (!timer) return;
    const end = Date.now() + 1000 * timer.dataset.seconds;
    const tick = () => {
      const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
      if (left > SHOWN_FROM_SECONDS) return;
      const clock = new Date(1000 * left).toISOString().slice(left < 3600 ? 14 : 12, 19);
      timer.textContent = `${timer.dataset.label} ${clock}`;
      timer.classList.toggle("ending", left <= URGENT_SECONDS);
      if (left === 0) {
        clearInterval(ticking);
        leaveFor(timer.dataset.then);
      }
    };
    ticking = setInterval(tick, 500);
    tick();
  }

  // In an exam a typed idiom is saved without a click, in case time runs out or the pupil moves on.
  // `unsaved` is the form whose answer the server has not acknowledged: a text, or a tap that did not get through.
  let unsaved = null;
  let saving = null;
  let isRefused = false;
  let pause;
  const chosenIn = (form) => form.querySelector(".choice[aria-pressed=true]")?.value ?? "";
  const answerIn = (form) => [chosenIn(form), ...new FormData(form).getAll("typed").map((text) => text.trim())];

  function say(state, reason = "") {
    const status = document.querySelector("[data-save-status]");
    status.className = state === "unsaved" ? "notice error" : "muted small";
    status.textContent = `${status.dataset[state]} ${status.dataset[reason] ?? reason}`;
  }

  function saveAfter(milliseconds) {
    clearTimeout(pause);
    pause = setTimeout(save, milliseconds);
  }

  function post(form) {
    const body = new URLSearchParams(new FormData(form));
    body.set("while_typing", "");
    if (chosenIn(form)) body.set("choice", chosenIn(form));
    if (!answerIn(form).some(Boolean)) body.set("give_up", "1");
    const signal = AbortSignal.timeout?.(TIMEOUT_MS);
    return fetch(form.action, { method: "POST", body, keepalive: true, redirect: "manual", signal });
  }

  // One request at a time, so that an older text never arrives last.
  function save() {
    clearTimeout(pause);
    return (saving ??= sendChanges().finally(() => (saving = null)));
  }

  async function sendChanges() {
    while (unsaved) {
      const form = unsaved;
      const sent = answerIn(form);
      const reply = await post(form).catch(() => null);
      const refusal = reply?.status === 422 && (await reply.text().catch(() => null));
      if (form !== unsaved || String(sent) !== String(answerIn(form))) continue;
      isRefused = Boolean(refusal);
      if (isRefused) return say("unsaved", refusal);
      // The attempt, the assignment or the login has ended, and the page will say which.
      if (reply?.type === "opaqueredirect" || reply?.status === 404) return leaveFor(form.action);
      if (reply?.status !== 204) {
        saveAfter(RETRY_MS);
        return say("unsaved", "retrying");
      }
      unsaved = null;
      document.getElementById("failure").hidden = true;
      say(sent.some(Boolean) ? "saved" : "emptied");
    }
  }

  function leaveFor(address) {
    unsaved = null;
    location.assign(address);
  }

  for (const type of ["input", "compositionend"]) {
    document.addEventListener(type, (event) => {
      const form = event.target.closest("[data-saves-typing]");
      if (!form) return;
      [unsaved, isRefused] = [form, false];
      say("saving");
      if (event.isComposing) clearTimeout(pause);
      else saveAfter(TYPING_PAUSE_MS);
    });
  }

  // A link waits for the text to be saved. Once the pupil has been told why it cannot be, they may leave it.
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]");
    if (!link || !unsaved) return;
    event.preventDefault();
    if (isRefused) return leaveFor(link.href);
    await save();
    if (!unsaved) leaveFor(link.href);
  });

  // So does the answer button, which then saves the text itself.
  document.addEventListener("htmx:confirm", (event) => {
    if (event.target !== unsaved) return;
    clearTimeout(pause);
    if (!saving) return;
    event.preventDefault();
    saving.then(() => {
      clearTimeout(pause);
      event.detail.issueRequest(true);
    });
  });
  document.addEventListener("htmx:afterRequest", ({ target: form, detail }) => {
    if (detail.successful || !form.matches("[data-saves-typing]")) return;
    if (detail.requestConfig.triggeringEvent?.submitter?.name === "give_up") {
      for (const field of form.querySelectorAll("[name=typed]")) field.value = "";
    }
    [unsaved, isRefused] = [form, false];
    say("unsaved", "retrying");
    saveAfter(RETRY_MS);
  });
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    if (event.target === unsaved && event.detail.xhr.status === 200) unsaved = null;
  });

  window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  window.addEventListener("pagehide", () => unsaved && post(unsaved).catch(() => {}));
  document.addEventListener("htmx:afterSwap", (event) => event.target.id === "main" && startTimer());
  startTimer();
})();
