// The buttons and keys that zoom a picture.
import type { Camera } from "./camera";

const STEP = 1.3;

/** Returns whether the key was one of those for zooming. */
export function zoomByKey({ key }: KeyboardEvent, camera: Camera, fit: () => void) {
  if (key === "+" || key === "=") camera.zoomBy(STEP);
  else if (key === "-") camera.zoomBy(1 / STEP);
  else if (key === "0") fit();
  else return false;
  return true;
}

export function ZoomButtons({ camera, fit }: { camera: Camera; fit: () => void }) {
  return (
    <span class="joined push">
      <button aria-label="Zoom out" onClick={() => camera.zoomBy(1 / STEP)}>
        −
      </button>
      <button onClick={fit}>Fit</button>
      <button aria-label="Zoom in" onClick={() => camera.zoomBy(STEP)}>
        +
      </button>
    </span>
  );
}
