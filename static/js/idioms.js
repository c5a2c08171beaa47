// The dictionary: searching as one types, and saying an idiom aloud.
(() => {
  let pause;
  function announceTyping(event) {
    const form = event.target.closest("form.search");
    if (!form) return;
    clearTimeout(pause);
    // Half-typed text in an input method is not yet what the user means.
    if (!event.isComposing) pause = setTimeout(() => form.dispatchEvent(new Event("typed")), 200);
  }
  document.addEventListener("input", announceTyping);
  document.addEventListener("compositionend", announceTyping);

  const speech = window.speechSynthesis;
  if (!speech) return;

  // Cantonese voices are Chinese too, but would not match the pinyin.
  const mandarinVoice = () =>
    speech.getVoices().find((voice) => /^(zh|cmn)\b(?!.*\b(HK|MO|yue)\b)/i.test(voice.lang.replaceAll("_", "-")));

  function offerSpeech() {
    for (const button of document.querySelectorAll("[data-speak]")) button.hidden = !mandarinVoice();
  }
  offerSpeech();
  speech.addEventListener?.("voiceschanged", offerSpeech);
  document.addEventListener("htmx:afterSwap", offerSpeech);

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-speak]");
    if (!button) return;
    const utterance = new SpeechSynthesisUtterance(button.dataset.speak);
    utterance.voice = mandarinVoice();
    utterance.lang = utterance.voice.lang;
    utterance.rate = 0.8;
    speech.cancel();
    speech.speak(utterance);
  });
})();
