// Makes the whole page a target for dropped files. Dragged text is left to the browser.

export function acceptDrops(onFiles) {
  let entered = 0; // each element under the pointer fires its own enter and leave

  function listen(type, react) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      react(event);
      document.body.classList.toggle("dragging", entered > 0);
    });
  }

  listen("dragenter", () => (entered += 1));
  listen("dragleave", () => (entered -= 1));
  listen("dragover", (event) => (event.dataTransfer.dropEffect = "copy"));
  listen("drop", (event) => {
    entered = 0;
    onFiles(event.dataTransfer.files);
  });
}
