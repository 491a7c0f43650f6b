// Runs in the demo's page for camera.py: draws the messages in place of the page, and measures each.
async ({ server, messages }) => {
  const { drawMessage } = await import("./page/message.js");
  const list = document.createElement("div");
  list.append(...messages.map((message) => drawMessage(message, server)));
  for (const message of list.children) message.classList.remove("private"); // its tint would patch a sheet of pictures
  list.style.width = "100%";
  document.body.replaceChildren(list);
  await Promise.all([...document.images].map((image) => image.decode()));
  list.getBoundingClientRect(); // laying the text out is what starts its fonts loading
  await document.fonts.ready;

  return [...list.children].map((message) => {
    const frame = message.getBoundingClientRect();
    const shown = (selector) =>
      [...message.querySelectorAll(selector)].filter((element) => element.checkVisibility({ opacityProperty: true }));
    const controls = shown(".button, .select").map((control) => {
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
};
