// Runs in the demo's page for camera.py: waits for a revision to be drawn, and measures each message.
async (revision) => {
  // As on coming back to the tab, the page asks for news at once.
  for (const event of ["pagehide", "pageshow"]) dispatchEvent(new PageTransitionEvent(event, { persisted: true }));
  const giveUpAt = Date.now() + 60_000;
  while (!(simcordPreview.publishedRevision >= revision && simcordPreview.ready)) {
    if (Date.now() > giveUpAt) throw new Error("The page never drew the message.");
    await new Promise((wake) => setTimeout(wake, 15));
  }

  return [...document.querySelectorAll("article.channel-message")].map((message) => {
    const frame = message.getBoundingClientRect();
    const shown = (selector) =>
      [...message.querySelectorAll(selector)].filter((element) => element.checkVisibility({ opacityProperty: true }));
    const controls = shown(".component-button, .select-trigger").map((control) => {
      const { x, y, width, height } = control.getBoundingClientRect();
      return { label: control.innerText.trim(), x: x - frame.x, y: y - frame.y, width, height };
    });
    const overflows = (element) =>
      element.clientWidth > 1 &&
      (element.scrollWidth > element.clientWidth + 1 || element.getBoundingClientRect().right > frame.right + 1);
    const cut = shown("*").filter(overflows);
    const innermost = cut.filter((element) => !cut.some((other) => other !== element && element.contains(other)));
    return { height: frame.height, controls, cutOff: innermost.map((element) => element.textContent.trim()) };
  });
}
