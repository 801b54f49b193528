// Turns drags and scrolls into the camera's numbers, which are those of Look in look.py.

export class Camera {
  /** `onMove` is called after each change. */
  constructor(stage, onMove) {
    this.stage = stage;
    stage.addEventListener('pointerdown', (event) => {
      stage.setPointerCapture(event.pointerId);
      this.pointer = event;
    });
    stage.addEventListener('pointermove', (event) => {
      if (!this.numbers || !stage.hasPointerCapture(event.pointerId)) return;
      this.drag(event.clientX - this.pointer.clientX, event.clientY - this.pointer.clientY, event);
      this.pointer = event;
      onMove();
    });
    stage.addEventListener('wheel', (event) => {
      event.preventDefault();
      if (!this.numbers) return;
      this.zoomAt(event);
      onMove();
    }, {passive: false});
    stage.addEventListener('contextmenu', (event) => event.preventDefault());
  }

  reset(state) {
    const [azimuth, elevation] = state.direction;
    this.margins = state.margins;
    this.canTurn = state.dimensions === 3;
    this.numbers = {azimuth, elevation, zoom: 1, right: 0, up: 0};
  }

  /** The middle and the height of the area within the picture's margins. */
  area() {
    const [left, top, right, bottom] = this.margins;
    const box = this.stage.getBoundingClientRect();
    return {
      x: (box.left + left + box.right - right) / 2,
      y: (box.top + top + box.bottom - bottom) / 2,
      height: box.height - top - bottom,
    };
  }

  drag(across, down, event) {
    const numbers = this.numbers;
    if (this.canTurn && event.buttons === 1 && !event.shiftKey) {
      numbers.azimuth -= 0.4 * across;
      numbers.elevation = Math.max(-90, Math.min(90, numbers.elevation + 0.4 * down));
      return;
    }
    const pixel = 1 / (this.area().height * numbers.zoom);
    numbers.right -= across * pixel;
    numbers.up += down * pixel;
  }

  /** The point under the pointer stays in place. */
  zoomAt(event) {
    const numbers = this.numbers;
    const zoom = Math.max(0.2, Math.min(5000, numbers.zoom * Math.exp(-0.002 * event.deltaY)));
    const {x, y, height} = this.area();
    const shift = (1 / numbers.zoom - 1 / zoom) / height;
    numbers.right += (event.clientX - x) * shift;
    numbers.up -= (event.clientY - y) * shift;
    numbers.zoom = zoom;
  }
}
