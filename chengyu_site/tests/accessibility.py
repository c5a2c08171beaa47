from axe_playwright_python.base import AXE_SCRIPT

# Only the violations come back: the whole report takes long to hand over.
VIOLATIONS = "axe.run({resultTypes: ['violations']}).then(report => report.violations)"


def barriers(page):
    """axe-core's serious findings on the page, and whether it is wider than the screen."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = [
        f"{page.url}: {violation['id']}: {violation['nodes'][0]['html'][:120]}"
        for violation in page.evaluate(VIOLATIONS)
        if violation["impact"] in ("serious", "critical")
    ]
    if page.evaluate("document.documentElement.scrollWidth > window.innerWidth"):
        found.append(f"{page.url}: scrolls sideways")
    return found


TOO_SMALL = """() => {
  const isShown = (element) => element.checkVisibility() && !element.closest(".hidden-visually, .skip");
  const name = (element) => `${element.parentElement.className} > ${element.outerHTML.slice(0, 100)}`;
  const found = [];
  const shown = (selector) => [...document.querySelectorAll(selector)].filter(isShown);
  for (const control of shown("a[href], button, input, select, summary")) {
    const label = control.matches("[type=checkbox], [type=radio]") && control.labels[0];
    const { width, height } = (label || control).getBoundingClientRect();
    // A link within a line is as wide as its words.
    const isNarrow = width < 43.5 && getComputedStyle(control).display !== "inline";
    if (height < 43.5 || isNarrow) found.push(`${width}×${height} px: ${name(control)}`);
  }
  for (const element of shown("body *")) {
    const size = parseFloat(getComputedStyle(element).fontSize);
    if (size < 12 && element.textContent.trim()) found.push(`type of ${size} px: ${name(element)}`);
  }
  return found;
}"""


def too_small_for_a_phone(page):
    """Targets under 44 px, and type under 12 px."""
    return [f"{page.url}: {finding}" for finding in page.evaluate(TOO_SMALL)]
