// Measuring elements, following drags and sizing canvases.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

export function useSize<Element extends HTMLElement>() {
  const ref = useRef<Element>(null);
  const size = useSignal({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () =>
      (size.value = { width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return { ref, size };
}

/** Follows a press until it ends. `move` begins once it is clearly a drag. */
export function followDrag(
  press: PointerEvent,
  move: (event: PointerEvent) => void,
  end?: (wasDrag: boolean, isDropped: boolean) => void,
) {
  const stop = new AbortController();
  const options = { signal: stop.signal };
  let isDrag = false;
  const finish = (isDropped: boolean) => {
    stop.abort();
    end?.(isDrag, isDropped);
  };
  addEventListener(
    "pointermove",
    (event) => {
      isDrag ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 4;
      if (isDrag) move(event);
    },
    options,
  );
  addEventListener("pointerup", () => finish(true), options);
  addEventListener("pointercancel", () => finish(false), options);
  addEventListener("keydown", (event) => event.key === "Escape" && finish(false), options);
}

/** Sizes a canvas's pixels to its box, and clears it. */
export function freshContext(
  canvas: HTMLCanvasElement | null,
  { width, height }: { width: number; height: number },
) {
  const context = canvas?.getContext("2d");
  if (!canvas || !context || width === 0 || height === 0) return undefined;
  const [across, down] = [
    Math.round(width * devicePixelRatio),
    Math.round(height * devicePixelRatio),
  ];
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}
