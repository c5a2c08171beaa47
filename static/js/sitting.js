// The clock of an exam or a mock paper. The server keeps the real one, and pages work without this file.
(() => {
  const SHOWN_FROM_SECONDS = 10 * 3600;
  const URGENT_SECONDS = 60;
  const TYPING_PAUSE_MS = 600;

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
        location.assign(timer.dataset.then);
      }
    };
    ticking = setInterval(tick, 500);
    tick();
  }
  startTimer();
  document.addEventListener("htmx:afterSwap", (event) => event.target.id === "main" && startTimer());

  // In an exam a typed idiom is saved without a click, in case time runs out or the pupil moves on.
  let pause = null;
  function cancelSaving() {
    clearTimeout(pause);
    pause = null;
  }
  function saveTyping() {
    cancelSaving();
    const form = document.querySelector("[data-saves-typing]");
    if (!form?.checkValidity()) return;
    const body = new URLSearchParams(new FormData(form));
    body.set("while_typing", "");
    // If this fails, the answer button still saves, and reports a failure.
    fetch(form.action, { method: "POST", body, keepalive: true, redirect: "manual" }).catch(() => {});
  }
  for (const type of ["input", "compositionend"]) {
    document.addEventListener(type, (event) => {
      cancelSaving();
      if (!event.isComposing) pause = setTimeout(saveTyping, TYPING_PAUSE_MS);
    });
  }
  document.addEventListener("submit", cancelSaving, true);
  window.addEventListener("pagehide", () => pause !== null && saveTyping());
})();
