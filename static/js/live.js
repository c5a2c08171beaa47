// Keeps a phone or the projector in step with the game. The server holds all state, and without this file
// the same pages reload themselves. Requests go one at a time, so no older scene can overtake a newer one.
(() => {
  const POLL_MS = 800;
  const POLL_PATIENCE_MS = 5000;
  const SEND_PATIENCE_MS = 8000;
  // The second half of a double tap must not press the button that has appeared under it.
  const SETTLE_MS = 400;
  const ONWARD_KEYS = ["ArrowRight", "PageDown"];

  const form = document.getElementById("live");
  const scene = form.querySelector(".scene");
  const connection = document.getElementById("connection");
  const parts = [...scene.querySelectorAll("[data-part]")];
  const sources = new Map(parts.map((part) => [part, part.innerHTML]));

  // What must outlive a reload: a vote or a move that is not acknowledged yet, and half-typed answers.
  const kept = {
    get(name) {
      try { return JSON.parse(sessionStorage.getItem(`${form.action} ${name}`)); } catch { return null; }
    },
    set(name, value) {
      try { sessionStorage.setItem(`${form.action} ${name}`, JSON.stringify(value)); } catch { /* switched off */ }
    },
  };
  let unsent = kept.get("unsent");
  let interrupt = () => {};
  let closesAt = 0;

  function setUnsent(fields) {
    kept.set("unsent", (unsent = fields));
  }

  // Showing a scene

  function show(html) {
    const next = new DOMParser().parseFromString(html, "text/html").querySelector(".scene");
    // A school's Wi-Fi may answer with its own login page.
    if (!next?.dataset.stamp) throw new Error("not a scene");
    const isNewQuestion = next.dataset.question !== scene.dataset.question;
    Object.assign(scene.dataset, next.dataset);
    for (const part of parts) {
      const source = next.querySelector(`[data-part=${part.dataset.part}]`).innerHTML;
      if (source !== sources.get(part)) replace(part, source);
    }
    if (isNewQuestion) window.scrollTo(0, 0);
    fit();
  }

  function replace(part, source) {
    const focused = part.contains(document.activeElement) && document.activeElement.matches(".choice") && document.activeElement.value;
    sources.set(part, (part.innerHTML = source));
    htmx.process(part);
    prepare(part);
    if (focused) part.querySelector(`.choice[value="${focused}"]`)?.focus({ preventScroll: true });
    for (const button of part.querySelectorAll("[name=move]")) {
      button.disabled = true;
      setTimeout(() => (button.disabled = false), SETTLE_MS);
    }
  }

  function prepare(part) {
    const timer = part.querySelector("[data-seconds]");
    if (timer) closesAt = Date.now() + 1000 * timer.dataset.seconds;
    tick();
    const draft = kept.get("draft");
    if (draft && draft.question === scene.dataset.question) {
      part.querySelectorAll("[name=typed]").forEach((field, blank) => (field.value = draft.typed[blank] ?? ""));
    }
  }

  function tick() {
    const timer = scene.querySelector("[data-seconds]");
    if (!timer) return;
    const left = Math.max(0, Math.ceil((closesAt - Date.now()) / 1000));
    timer.textContent = left;
    timer.classList.toggle("ending", left <= 5);
  }

  // The largest type in which the stage needs no scrolling.
  function fit() {
    const stage = scene.querySelector("[data-fit]");
    if (!stage) return;
    let [fits, overflows] = [16, Math.max(17, Math.round(Math.min(innerHeight, innerWidth) / 9))];
    while (overflows - fits > 1) {
      const size = Math.floor((fits + overflows) / 2);
      stage.style.fontSize = `${size}px`;
      if (stage.scrollHeight > stage.clientHeight || stage.scrollWidth > stage.clientWidth) overflows = size;
      else fits = size;
    }
    stage.style.fontSize = `${fits}px`;
  }

  // Talking to the server

  async function exchange() {
    const sending = unsent;
    const request = new AbortController();
    const timeout = setTimeout(() => request.abort(), sending ? SEND_PATIENCE_MS : POLL_PATIENCE_MS);
    // A poll gives way to a tap.
    interrupt = () => sending || request.abort("tap");
    const options = { signal: request.signal, redirect: "manual" };
    if (sending) {
      const token = ["csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value];
      Object.assign(options, { method: "POST", body: new URLSearchParams([...sending, token]) });
    }
    try {
      const reply = await fetch(`${form.action}?seen=${scene.dataset.stamp}`, options);
      const html = await reply.text();
      if (reply.status >= 500) return warn(html);
      if (reply.status === 200) show(html);
      if (sending && unsent === sending) {
        setUnsent(null);
        form.querySelector(".sending")?.classList.remove("sending");
      }
      connection.hidden = true;
      // Logged out, deleted or in an exam: the whole page says which.
      if (!reply.ok) {
        scene.dataset.final = "";
        location.replace(form.action);
      }
      return true;
    } catch {
      return request.signal.reason === "tap" || warn("");
    } finally {
      clearTimeout(timeout);
    }
  }

  function warn(html) {
    const reason = new DOMParser().parseFromString(html, "text/html").querySelector("[data-reason]");
    connection.textContent = reason?.textContent ?? connection.dataset[unsent ? "unsent" : "offline"];
    connection.hidden = false;
    return false;
  }

  async function keepInStep() {
    while (!("final" in scene.dataset)) {
      const started = performance.now();
      const isWell = document.hidden && !unsent ? true : await exchange();
      if (isWell && unsent) continue;
      await new Promise((resume) => {
        interrupt = resume;
        setTimeout(resume, Math.max(POLL_MS / 4, started + POLL_MS - performance.now()));
      });
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = [...new FormData(form)].filter(([name]) => name !== "csrfmiddlewaretoken");
    fields.push(["tapped", Date.now()]);
    const button = event.submitter ?? document.activeElement;
    if (button.matches("button[name]")) fields.push([button.name, button.value]);
    if (button.name === "give_up") kept.set("draft", null);
    form.querySelector(".sending")?.classList.remove("sending");
    button.classList.add("sending");
    setUnsent(fields);
    interrupt();
  });

  form.addEventListener("input", () => {
    const typed = [...form.querySelectorAll("[name=typed]")].map((field) => field.value);
    if (typed.length) kept.set("draft", { question: scene.dataset.question, typed });
  });

  form.addEventListener("click", (event) => {
    if (!event.target.matches("[data-full-screen]")) return;
    event.target.blur();
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  });

  // A presenter's remote control sends these.
  document.addEventListener("keydown", (event) => {
    const onward = form.querySelector("[name=move][value=next]");
    if (!onward || !ONWARD_KEYS.includes(event.key) || event.repeat || event.altKey || event.metaKey) return;
    event.preventDefault();
    onward.click();
  });

  document.addEventListener("visibilitychange", () => interrupt());
  window.addEventListener("online", () => interrupt());
  window.addEventListener("resize", fit);
  form.classList.toggle("may-fill-screen", Boolean(document.fullscreenEnabled));
  parts.forEach(prepare);
  fit();
  setInterval(tick, 250);
  keepInStep();
})();
