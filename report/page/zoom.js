// Scales a picture in its pane, and lets the mouse drag it.

class Zoom {
  static legible = 0.55; // a picture is not shrunk further unless the reader asks
  static notch = 1.3;

  /** @param {HTMLElement} view @param {() => void} resized */
  constructor(view, resized) {
    this.view = view;
    this.picture = svg("svg", {});
    this.size = { width: 0, height: 0 };
    /** @type {number | "fit" | "auto"} */
    this.wish = "auto";
    this.scale = 1;

    const [zoomOut, zoomIn, fit] = [() => this.set(this.scale / Zoom.notch), () => this.set(this.scale * Zoom.notch), () => this.set("fit")];
    byId("zoom-out").onclick = zoomOut;
    byId("zoom-in").onclick = zoomIn;
    byId("zoom-fit").onclick = fit;
    onKeys(document.body, { "-": zoomOut, "+": zoomIn, "=": zoomIn, 0: fit });
    // A pinch on a touchpad arrives as the wheel with Ctrl.
    view.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.set(this.scale * Zoom.notch ** Math.max(-1, Math.min(1, -event.deltaY / 40)), event);
    }, { passive: false });
    view.onpointerdown = (down) => this.drag(down);
    new ResizeObserver(() => (this.set(this.wish), resized())).observe(view, { box: "border-box" });
  }

  /** @param {SVGElement} picture @param {Size} size @param {boolean} afresh whether to forget the reader's zoom */
  show(picture, size, afresh) {
    this.picture = picture;
    this.size = size;
    this.set(afresh ? "auto" : this.wish);
  }

  /** Scales around a point of the window, by default the middle of the pane. @param {number | "fit" | "auto"} wish @param {Point} [pivot] */
  set(wish, pivot) {
    const view = this.view.getBoundingClientRect(), before = this.picture.getBoundingClientRect();
    const fit = Math.min(1, (view.width - 2) / this.size.width, (view.height - 2) / this.size.height);
    const auto = fit >= Zoom.legible ? fit : 0.8;
    this.wish = wish;
    this.scale = wish === "auto" ? auto : wish === "fit" ? fit : Math.max(fit / 2, Math.min(3, wish));
    this.picture.style.width = `${this.size.width * this.scale}px`;
    this.picture.style.height = `${this.size.height * this.scale}px`;

    const after = this.picture.getBoundingClientRect(), growth = after.width / before.width;
    const { x, y } = pivot ?? { x: view.x + view.width / 2, y: view.y + view.height / 2 };
    this.view.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
  }

  /** @param {PointerEvent} down */
  drag(down) {
    const { view } = this, { scrollLeft, scrollTop } = view;
    const onScrollbar = down.target === view && (down.offsetX >= view.clientWidth || down.offsetY >= view.clientHeight);
    view.onpointermove = (move) => {
      if (move.buttons === 0) view.onpointermove = null;
      if (move.buttons !== 1 || move.pointerType !== "mouse" || onScrollbar || Math.hypot(move.x - down.x, move.y - down.y) < 4) return;
      view.setPointerCapture(move.pointerId); // so that the drag does not end in a click on a node
      view.scrollTo(scrollLeft + down.x - move.x, scrollTop + down.y - move.y);
    };
  }
}
