// Turns the pointer, the keys and the toolbar into calls on the view.
function listen(view) {
  const { canvas, root } = view;
  const at = (event) => {
    const frame = canvas.getBoundingClientRect();
    return [event.clientX - frame.x, event.clientY - frame.y];
  };
  const lassoButton = root.querySelector(".lasso");
  const pressed = (button) => button.getAttribute("aria-pressed") === "true";
  let drag = null;

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    const lasso = view.tool !== "inspect" && (event.shiftKey || pressed(lassoButton));
    drag = { start: at(event), last: at(event), lasso, moved: false, began: event.timeStamp };
  };
  canvas.onpointermove = (event) => {
    const [x, y] = at(event);
    if (!drag) return view.hover(view.nodeAt(x, y));
    drag.moved ||= Math.hypot(x - drag.start[0], y - drag.start[1]) > 4;
    if (!drag.moved) return;
    if (drag.lasso) {
      view.lasso ??= new Path2D(`M${drag.start}`);
      view.lasso.lineTo(x, y);
      view.redraw();
    } else {
      view.pan(drag.last[0] - x, drag.last[1] - y);
    }
    drag.last = [x, y];
  };
  canvas.onpointerup = (event) => {
    if (view.lasso) view.markInside(view.lasso, drag.began);
    else if (drag && !drag.moved) view.click(view.nodeAt(...at(event)), event.button !== 0 || event.ctrlKey, drag.began);
    canvas.onpointercancel();
  };
  canvas.onpointercancel = () => {
    drag = view.lasso = null;
    view.redraw();
  };
  canvas.onpointerleave = () => view.hover(null);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    view.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), ...at(event));
  };
  canvas.onkeydown = (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    view.pan(60 * step[0], 60 * step[1]);
  };

  root.querySelector(".zoom-in").onclick = () => view.zoom(1.6);
  root.querySelector(".zoom-out").onclick = () => view.zoom(1 / 1.6);
  root.querySelector(".fit").onclick = () => view.look(null);
  root.querySelector(".save").onclick = () => saveImage(view);
  lassoButton.onclick = () => lassoButton.setAttribute("aria-pressed", !pressed(lassoButton));
  const tools = root.querySelectorAll("[data-tool]");
  for (const button of tools) {
    button.onclick = () => {
      for (const other of tools) other.setAttribute("aria-pressed", other === button);
      lassoButton.disabled = button.dataset.tool === "inspect";
    };
  }
}
